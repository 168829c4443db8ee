name: Coordination
players: [Row, Column]
actions: [left, right]
type: team # both players get these payoffs
payoffs:
  - [2, 0]
  - [0, 1]
