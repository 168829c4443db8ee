name: Matching pennies
players: [Row, Column]
actions: [heads, tails]
payoffs: # what Row wins and Column loses
  - [1, -1]
  - [-1, 1]
