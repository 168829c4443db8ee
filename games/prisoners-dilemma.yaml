name: Prisoner's dilemma
players: [Row, Column]
actions: [[cooperate, defect], [cooperate, defect]]
table:
  - [[3, 3], [0, 4]]
  - [[4, 0], [1, 1]]
