name: Three by two
players: [Row, Column]
actions: [[top, middle, bottom], [left, right]]
table:
  - [[0, 1], [6, 0]]
  - [[2, 0], [5, 2]]
  - [[3, 4], [3, 3]]
