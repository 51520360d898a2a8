translator:
  _target_: motorium.plugins.l2r.language.builtin.translator.BuiltInTranslator

chat:                 # a language model to use in place of `translator`
  model: null         # the endpoint's name for it; with no url, a Hugging Face name or folder
  url: null           # an OpenAI-compatible endpoint, whose key is in MOTORIUM_CHAT_KEY
  timeout: 60         # seconds for one reply
coder: chat           # with a language model, `template` writes the code without asking it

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
  arm:                # an arm's thinking is counted in physics steps
    timestep: 0.01    # seconds a physics step
    effort: 15000     # steps for each second of the robot's time
    rivals: 2         # good plans to compare before moving
    care: 8000        # steps after which any plan that works will do
    patience: 40000   # steps after which it gives up
