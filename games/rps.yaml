name: Rock-paper-scissors
players: [Row, Column]
actions: [rock, paper, scissors]
payoffs: # what Row wins and Column loses
  - [0, -1, 1]
  - [1, 0, -1]
  - [-1, 1, 0]
