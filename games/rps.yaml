name: Rock-paper-scissors
players: [Row, Column]
actions: [[rock, paper, scissors], [rock, paper, scissors]]
table:
  - [[0, 0], [-1, 1], [1, -1]]
  - [[1, -1], [0, 0], [-1, 1]]
  - [[-1, 1], [1, -1], [0, 0]]
