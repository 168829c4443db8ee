name: Market entry
players: [Entrant, Incumbent]
actions:
  Entrant: [stay out, enter]
  Incumbent: [fight, share]
table:
  - [[0, 2], [0, 2]]
  - [[-1, -1], [1, 1]]
