# General knowledge of a home. No entry is a skill, and a thing need not be here to be asked for.
# A word in a command must describe a picture about as well as the best of these do.

# Names, and what the thing is for.
things:
  apple: crisp, juicy fruit, a healthy snack to eat when hungry
  banana: soft fruit with a peel, a snack to eat when hungry
  orange, tangerine: citrus fruit to eat
  lemon, lime: sour fruit
  pear: fruit to eat
  grapes: fruit to eat
  strawberry: fruit to eat
  tomato: vegetable for salad
  potato: vegetable to cook
  carrot: vegetable to cook
  onion: vegetable to cook
  cucumber, courgette, zucchini: green vegetable
  egg: breakfast food
  bread, loaf: food for sandwiches
  cheese: dairy food
  biscuit, cookie: sweet snack
  crisps, bag of chips: salty snack
  cereal box: breakfast
  milk carton: drink for tea and cereal
  soda can, can, drink can, soda, cola, tin, coke: fizzy drink when thirsty, and empty rubbish afterwards
  bottle, water bottle, beer bottle, wine bottle: drink when thirsty
  jar: stores jam and food
  mug, cup: drink tea or coffee
  glass, tumbler: drink water when thirsty
  plate, dish, saucer, platter: china to serve a meal or a snack on
  bowl, fruit bowl, fruit dish: holds fruit, soup or cereal
  tray: carry and serve
  fork: cutlery to eat with
  spoon: cutlery to stir and eat with
  knife: cut and slice
  spatula: turn food in a pan
  whisk: beat eggs
  ladle: serve soup
  sieve, colander: strain and drain
  grater: grate cheese
  rolling pin: roll dough
  chopping board, cutting board, chopping block, board, breadboard: surface to chop and slice on, dirty with crumbs, juice or stains afterwards
  pot, saucepan, cooking pot, pan, stockpot, casserole: cook soup, stew, sauce, rice or pasta on the hob or stove, simmer and boil
  frying pan, skillet: fry food
  lid, pot lid, cover: covers a pot, keeps heat and steam in
  kettle: boil water for tea
  teapot: brew tea
  toaster: make toast, brown slices of bread for breakfast until warm and crisp
  microwave: heat up food
  oven: bake and roast
  stove, hob, cooker: cook
  fridge, refrigerator: keep food cold
  dishwasher: wash dirty dishes
  blender: blend smoothies and sauce
  coffee machine: make coffee to wake up
  scales: weigh
  salt shaker, pepper mill: season food
  sink: wash up
  tap, faucet: running water
  sponge, scourer: wipe and scrub dirt, clean a mess, stain or spill, anything sticky or greasy
  brush: scrub and sweep
  soap: wash hands
  spray bottle: cleaning spray
  cloth, towel, tea towel, rag, dishcloth, napkin: fabric to dry things, damp or dirty laundry for the wash
  paper towel, tissue: wipe a nose or a spill
  shirt, t-shirt: clothes to wear
  sock: clothes for feet
  shoe: wear outside
  hat: wear on the head
  glove: protect hands
  basket, laundry basket, wicker basket, hamper: collects laundry, linen and washing
  bin, trash can, waste bin, garbage can, wastebasket, trash, rubbish, garbage, dustbin: throw away rubbish, litter, waste and empties, recycling
  bucket: carry water for mopping
  broom: sweep the floor
  vacuum cleaner: clean dust from the floor
  washing machine: wash clothes
  iron: smooth creased clothes
  hanger: hang clothes
  drawer, chest of drawers, dresser, cabinet: furniture that stores cutlery, spoons, knives and small things inside, slides out and sticks out
  cupboard, wardrobe: stores things behind a door
  door: way in and out of a room
  window: fresh air
  curtain, blind: shade from the sun
  shelf: holds books
  chair, stool: sit down
  cushion, pillow: comfort and sleep
  blanket: keep warm
  box, cardboard box: pack and store
  bag, handbag, backpack: carry shopping
  lamp, table lamp, light: gives light when it is dark or dim, in the evening after the sun sets, to see or read a book by
  light switch: ceiling light
  torch, flashlight: light in a power cut
  candle: flame and scent
  fan: cool air when it is hot
  heater, radiator: warmth when it is cold
  socket, plug: electric power
  charger, cable: charge a flat battery
  phone, telephone, mobile phone: make a call, ringing
  laptop, computer: work and email
  keyboard: type
  computer mouse: point and click
  television, tv: watch a programme or film
  remote control, remote: change the channel or volume
  speaker, radio: play music
  headphones: listen privately
  camera: take a photo
  clock, alarm clock: tell the time, wake up
  watch: tell the time
  bell: ring for attention
  book, notebook: read a story
  newspaper, magazine: read the news
  paper, letter, envelope: write or post
  pen, pencil, marker: write and draw
  scissors: cut paper
  stapler: fasten papers
  tape: stick things
  glasses, spectacles: see sharply
  keys, key: lock and unlock
  wallet, purse: money to pay
  umbrella: keep off rain
  toothbrush: clean teeth
  comb, hairbrush: tidy hair
  pill bottle, medicine: for illness or a headache
  hammer: drive nails
  screwdriver: tighten screws
  plant, potted plant, flower: needs watering
  vase: holds flowers
  watering can: water plants
  ball: play catch
  toy, teddy bear: a child's play
  block, cube: stack and build
  picture frame: shows a photo
  bed, bed sheet, duvet: sleep in the bedroom, with sheets
  sofa, couch: sit in the living room
  floor, carpet, rug: walk on, sweep and mop
  mirror: see yourself
  toilet: flush in the bathroom
  bath, shower: wash yourself in the bathroom
  freezer: keep ice and frozen food

# What people do. A clip with no depth must look more like the command than like most of these.
doings:
  - wash the dishes
  - dry the dishes
  - wash your hands
  - turn on the tap
  - fill the kettle
  - make a cup of tea
  - make coffee
  - pour a drink
  - drink from a glass
  - eat a meal
  - set the table
  - open the fridge
  - open a cupboard
  - open a drawer
  - open a jar
  - open a packet
  - unpack the shopping
  - chop vegetables
  - peel a potato
  - cut meat
  - grate cheese
  - crack an egg
  - whisk a mixture
  - season the food
  - fry food in a pan
  - boil pasta
  - drain the water
  - bake a cake
  - put a tray in the oven
  - heat food in the microwave
  - make toast
  - make a sandwich
  - serve the food
  - wipe the worktop
  - load the dishwasher
  - take out the rubbish
  - sweep the floor
  - vacuum the carpet
  - do the laundry
  - fold clothes
  - iron a shirt
  - make the bed
  - tidy a room
  - water the plants
  - feed a pet
  - open the door
  - switch on the light
  - draw the curtains
  - read a book
  - write with a pen
  - type on a keyboard
  - use a phone
  - watch television
  - play an instrument
  - play a game
  - paint a picture
  - sew a button
  - tie a shoelace
  - brush your teeth
  - wrap a parcel
  - tighten a screw
  - hammer a nail
  - repair a bicycle
  - drive a car
  - point at something
  - stand in a kitchen
  - walk through a room
