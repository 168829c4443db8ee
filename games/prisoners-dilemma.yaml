name: Prisoner's dilemma
players: [Row, Column]
actions: [cooperate, defect]
type: symmetric # Column's payoffs are these, transposed
payoffs:
  - [3, 0]
  - [4, 1]
