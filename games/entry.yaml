name: Market entry
players: [Entrant, Incumbent]
actions: [[stay out, enter], [fight, share]]
table:
  - [[0, 2], [0, 2]]
  - [[-1, -1], [1, 1]]
