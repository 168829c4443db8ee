name: Braess's paradox
type: congestion
resources:
  s-v: {polynomial: [0, 1/100]}
  v-t: 45
  s-w: 45
  w-t: {polynomial: [0, 1/100]}
  v-w: 0
populations:
  drivers:
    count: 4000
    strategies:
      top: [s-v, v-t]
      bottom: [s-w, w-t]
      shortcut: [s-v, v-w, w-t]
