name: Three by two
players: [Row, Column]
actions:
  Row: [top, middle, bottom]
  Column: [left, right]
payoffs:
  Row: [[0, 6], [2, 5], [3, 3]]
  Column: [[1, 0], [0, 2], [4, 3]]
