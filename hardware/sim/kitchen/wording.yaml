# Ways to ask for a task. Training never uses the kept ones, and no expert knows the foreign ones.
names:
  red can:
    trained: [red soda can, can of cola, coke can, red tin, red soda]
    kept: [red drink can]
  green can:
    trained: [green soda can, green tin, green soda, can of ginger ale]
    kept: [green drink can]
  blue can:
    trained: [blue soda can, blue tin, blue soda, can of energy drink]
    kept: [blue drink can]
  water bottle:
    trained: [bottle, bottle of water, water, plastic bottle]
    kept: [bottled water]
  milk carton:
    trained: [milk, carton, carton of milk, white carton]
    kept: [box of milk]
  apple:
    trained: [green apple, small apple]
    kept: [fresh apple]
  orange:
    trained: [tangerine, orange fruit]
    kept: [ripe orange]
  lemon:
    trained: [yellow lemon, yellow fruit]
    kept: [ripe lemon]
  plum:
    trained: [purple plum, purple fruit]
    kept: [ripe plum]
  sponge:
    trained: [pink sponge, kitchen sponge, scrubber]
    kept: [dish sponge]
  chocolate bar:
    trained: [chocolate, candy bar, bar of chocolate, snack bar]
    kept: [piece of chocolate]
  chip bag:
    trained: [chips, bag of chips, crisps, packet of crisps]
    kept: [potato chips]
  left drawer:
    trained: [drawer on the left, leftmost drawer]
    kept: [left-hand drawer]
  middle drawer:
    trained: [drawer in the middle, centre drawer, center drawer]
    kept: [central drawer]
  right drawer:
    trained: [drawer on the right, rightmost drawer]
    kept: [right-hand drawer]
forms:
  pick:
    trained: ['pick {a}', 'pick up {a}', 'pick {a} up', 'grab {a}', 'lift {a}', 'take
        {a}', 'get {a}', 'grasp {a}', 'hold {a}', 'raise {a}', 'pick {a} off the counter',
      'lift up {a}', 'get {a} from the table']
    kept: ['take hold of {a}', 'lift {a} off the table', 'grab hold of {a}']
  move_near:
    trained: ['move {a} near {b}', 'put {a} next to {b}', 'place {a} near {b}', 'move
        {a} to {b}', 'bring {a} close to {b}', 'set {a} beside {b}', 'move {a} closer
        to {b}', 'put {a} by {b}', 'pick up {a} and put it near {b}', 'move {a} towards
        {b}', 'carry {a} over to {b}']
    kept: ['place {a} beside {b}', 'shift {a} next to {b}', 'set {a} down close to
        {b}']
  place_upright:
    trained: ['place {a} upright', 'stand {a} up', 'set {a} upright', 'stand up {a}',
      'turn {a} upright', 'put {a} on its base', 'make {a} stand', 'pick up {a} and
        stand it up']
    kept: ['stand {a} upright', 'put {a} back upright', 'stand {a} on its end']
  knock_over:
    trained: ['knock {a} over', 'knock over {a}', 'tip {a} over', 'push {a} over',
      'topple {a}', 'knock down {a}', 'make {a} fall', 'tip over {a}', 'lay {a} on
        its side']
    kept: ['knock {a} down', 'push over {a}', 'topple {a} over']
  open_drawer:
    trained: ['open {a}', 'pull {a} open', 'open up {a}', 'pull out {a}', 'slide {a}
        open', 'pull {a} out']
    kept: ['pull open {a}', 'slide out {a}']
  close_drawer:
    trained: ['close {a}', 'shut {a}', 'push {a} shut', 'push in {a}', 'slide {a}
        closed', 'close up {a}']
    kept: ['push {a} closed', 'slide {a} shut']
  put_in:
    trained: ['place {a} into {b}', 'put {a} in {b}', 'put {a} away in {b}', 'drop
        {a} into {b}', 'move {a} into {b}', 'store {a} in {b}', 'place {a} inside
        {b}', 'pick up {a} and put it in {b}', 'move {a} to {b}']
    kept: ['put {a} inside {b}', 'stow {a} in {b}', 'set {a} in {b}']
  take_out:
    trained: ['pick {a} from {b} and place on counter', 'take {a} out of {b}', 'remove
        {a} from {b}', 'get {a} out of {b}', 'move {a} from {b} to the counter', 'take
        out {a} from {b}', 'take {a} from {b} and put it on the counter', 'pick {a}
        from {b}']
    kept: ['lift {a} out of {b}', 'fetch {a} from {b}', 'get {a} from {b} onto the
        counter']
  pull_napkin:
    trained: [pull napkin out of dispenser, pull out a napkin, take a napkin, get
        a tissue, grab a napkin from the dispenser, pull a serviette from the holder,
      pick up the napkin, pull napkin]
    kept: [take a napkin out of the holder, get me a napkin, pull a napkin out]
  open_jar:
    trained: [open jar, open the jar, take the lid off the jar, remove the jar's lid,
      lift the lid, uncover the jar, open the glass jar, take off the lid]
    kept: [lift the lid off the jar, open up the jar, remove the lid from the jar]
  put_down:
    trained: ['put down {a}', 'put {a} down', 'set {a} down', 'place {a} on the counter',
      'let go of {a}', 'put {a} on the table', 'release {a}', 'drop {a}', 'leave {a}
        on the counter']
    kept: ['set down {a}', 'place {a} on the table', 'set {a} on the counter']
courtesies: ['please {}', '{} please', 'can you {}?', 'could you {}?', '{} for me',
  'now {}']
foreign_things: [banana, pear, peach, grapes, tomato, potato, onion, carrot, cucumber,
  strawberry, egg, bread, sandwich, cookie, cheese, butter, pizza, cake, rice, salt,
  sugar, coffee, teapot, kettle, cup, mug, glass, bowl, plate, pan, pot, tray, fork,
  spoon, spatula, scissors, towel, soap, brush, phone, book, pen, keys, wallet, remote,
  laptop, hammer, screwdriver, shoe, sock, toy, cat, dog, baby, hand, chair, lamp,
  candle, plant, yellow can, black can, purple can, white can, wine, beer, block,
  cube, ball, it, thing, something, everything, one, all the cans]
foreign_places: [fridge, oven, microwave, sink, dishwasher, cupboard, door, window,
  bin, basket, shelf, box, top drawer, bottom drawer, drawer, freezer, tap]
foreign_forms: ['throw {a}', 'eat {a}', 'cut {a}', 'peel {a}', 'wash {a}', 'squeeze
    {a}', 'pour {a}', 'shake {a}', 'crush {a}', 'cook {a}', 'drink {a}', 'open {a}',
  'close {a}', 'paint {a}', 'look at {a}', 'point at {a}', 'spin {a}', 'where is {a}?',
  'do not pick {a}', 'don''t touch {a}', 'never move {a}', 'don''t knock {a} over',
  'leave {a} alone', 'stack {a} on {b}', 'put {a} on top of {b}', 'move {a} away from
    {b}', 'swap {a} and {b}', 'pick {a} and {b}', 'hit {a} with {b}', 'wipe the counter
    with {a}', 'do not move {a} near {b}', stop, don't open the left drawer, do not
    close the right drawer]
