# A wants to match B, B wants to match C, and C wants to differ from A.
name: Three-player matching pennies
players: [A, B, C]
actions: [heads, tails]
table:
  - - [[1, 1, -1], [1, -1, 1]]
    - [[-1, -1, -1], [-1, 1, 1]]
  - - [[-1, 1, 1], [-1, -1, -1]]
    - [[1, -1, 1], [1, 1, -1]]
