translator:
  _target_: motorium.plugins.l2r.language.builtin.grammar.GrammarTranslator

controller:
  planner: auto       # ilqg, sampling, or auto: sampling while the body rolls on the floor
  timestep: 0.02      # seconds between a plan's steps
  ilqg:
    horizon: 0.4      # seconds
    iterations: 1     # per control step
    damping: 0.1      # the least cost per squared radian of a change to the plan
    renewal: 4        # mean change in a step's accelerations, in SI units, that renews its derivatives
  sampling:
    horizon: 0.5
    samples: 32
    knots: 4
    narrowest: 0.03   # the range of the samples' standard deviations, in radians
    widest: 1.1
