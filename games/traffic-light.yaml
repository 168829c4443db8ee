name: Traffic light
players: [Row, Column]
actions: [stop, go]
table:
  - [[0, 0], [1, 2]]
  - [[2, 1], [0, 0]]
