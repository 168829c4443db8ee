name: Coordination
players: [Row, Column]
actions: [[left, right], [left, right]]
table:
  - [[2, 2], [0, 0]]
  - [[0, 0], [1, 1]]
