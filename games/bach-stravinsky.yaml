name: Bach or Stravinsky
players: [Row, Column]
actions: [Bach, Stravinsky]
table:
  - [[2, 1], [0, 0]]
  - [[0, 0], [1, 2]]
