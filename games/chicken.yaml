name: Chicken
players: [Row, Column]
actions: [swerve, dare]
table:
  - [[6, 6], [2, 7]]
  - [[7, 2], [0, 0]]
