# Shapley's game. From an asymmetric start, fictitious play cycles through six cells for ever.
name: Shapley's game
players: [Row, Column]
actions: [[red, green, blue], [red, green, blue]]
table:
  - [[0, 0], [1, 0], [0, 1]]
  - [[0, 1], [0, 0], [1, 0]]
  - [[1, 0], [0, 1], [0, 0]]
