# Gillette's Big Match. Once Row stops, that round's payoff is repeated for ever.
name: The Big Match
type: stochastic
discount: 0.9
start: play
states:
  play:
    actions: [[stop, go], [left, right]]
    payoffs: [[1, 0], [0, 1]]
    next: [[won, lost], [play, play]]
  won: {payoffs: [[1]], next: won}
  lost: {payoffs: [[0]], next: lost}
