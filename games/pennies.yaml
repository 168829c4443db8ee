name: Matching pennies
players: [Row, Column]
actions: [[heads, tails], [heads, tails]]
table:
  - [[1, -1], [-1, 1]]
  - [[-1, 1], [1, -1]]
