# Half on (left, left) and half on (right, right) is a coarse correlated equilibrium: no fixed
# action earns more than 2. It is no correlated one: a player told "right" gains by "far right".
name: Coarse but not correlated
players: [Row, Column]
actions: [[left, right, far right], [left, right, far right]]
table:
  - [[2, 2], [0, 0], [0, 0]]
  - [[0, 0], [2, 2], [0, 3]]
  - [[0, 0], [3, 0], [1, 1]]
