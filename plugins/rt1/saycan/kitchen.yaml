# What SayCan knows of the kitchen. docs/saycan.md explains the format.
version: 1
things:
  red can: [coke, cola, coca cola, can of coke, can of cola, coke can, red soda, red soda can, red tin]
  green can: [ginger ale, green soda, green soda can, green tin]
  blue can: [energy drink, blue soda, blue soda can, blue tin]
  water bottle: [water, bottle, bottle of water, bottled water, glass of water, drink of water]
  milk carton: [milk, carton, carton of milk]
  apple: [green apple]
  orange: [tangerine]
  lemon: []
  plum: []
  sponge: [scrubber]
  chocolate bar: [chocolate, candy, candy bar, bar of chocolate, snack bar]
  chip bag: [chips, crisps, bag of chips, packet of crisps, potato chips]
kinds:
  drink: {words: [beverage, refreshment], things: [red can, green can, blue can, water bottle, milk carton]}
  soda: {words: [can of soda, soft drink, fizzy drink, pop], things: [red can, green can, blue can]}
  fruit: {words: [piece of fruit], things: [apple, orange, plum]}
  snack: {words: [treat], things: [chocolate bar, chip bag]}
  food: {words: [], things: [apple, orange, plum, chocolate bar, chip bag]}
  small thing: {words: [], things: [apple, orange, lemon, plum, sponge, chocolate bar, chip bag]}
drawers:
  left drawer: [drawer on the left, leftmost drawer, left-hand drawer]
  middle drawer: [drawer in the middle, centre drawer, center drawer, central drawer]
  right drawer: [drawer on the right, rightmost drawer, right-hand drawer]

routines:
  bring:
    station: table
    steps: ["pick {thing}", "go to {station}", "put down {thing}"]
  return:
    station: counter
    steps: ["pick {thing}", "go to {station}", "put down {thing}"]
  put away:
    only: small thing
    steps: ["open {drawer}", "pick {thing}", "place {thing} into {drawer}", "close {drawer}"]
  bring from drawer:
    only: small thing
    station: table
    steps:
      - open {drawer}
      - pick {thing} from {drawer} and place on counter
      - close {drawer}
      - pick {thing}
      - go to {station}
      - put down {thing}

# "item" stands for whatever thing or kind a request names.
examples:
  - routine: bring
    say:
      - bring me the item
      - bring the item here
      - bring the item over now, thanks
      - bring the item to the table
      - fetch me an item
      - fetch the item
      - fetch the item for me
      - the item is out of my reach
      - I can't get to the item
      - I'm waiting for the item
      - let me have the item
      - carry the item over to me
      - send the item my way
      - I'll have the item
      - get me an item
      - go and get me the item
      - can I have the item?
      - may I get some item, please?
      - I want an item
      - I would like some item
      - I need the item
      - I could use an item
      - I'm craving item
      - I feel like an item
      - give me the item
      - hand me the item
      - pass me the item
      - serve me an item
      - find me an item
      - grab me an item
      - deliver the item to me
      - take the item to the table
      - put the item on the table
      - the item should be on the table
      - an item would be nice
      - is there any item for me?
  - routine: return
    say:
      - take the item back to the counter
      - return the item
      - you can have the item back
      - take the item away from here
      - put the item back
      - I'm done with the item
      - I'm through with the item
      - I have had enough of the item
      - the item can go back now
      - I have finished with the item, take it away
      - clear the item from the table
      - get the item off my table
      - I don't need the item any more
      - the item belongs on the counter
      - bring the item to the counter
  - routine: put away
    say:
      - put away the item
      - put the item away
      - tidy the item away
      - tidy up the item
      - store the item
      - stash the item somewhere
      - hide the item
      - pack the item away
      - the item must not be left lying around
      - get the item out of sight
      - I don't want to see the item
      - the item belongs in a drawer
      - the item should be shut in the drawer
      - keep the item safe for later
      - put the item in a drawer
      - shut the item away in the named drawer
  - routine: bring from drawer
    say:
      - bring me the item from the named drawer
      - fetch me the item that is in the named drawer
      - I want the item in the named drawer
  - routine: bring
    thing: drink
    say:
      - I am thirsty
      - I'm parched
      - my throat is dry
      - bring me something to drink
      - I need something to quench my thirst
      - something refreshing to sip, please
  - routine: bring
    thing: water bottle
    say: [I need to rehydrate, I just worked out and need hydration, I feel dehydrated]
  - routine: bring
    thing: soda
    say: [bring me something fizzy, I want something carbonated, something with bubbles to drink]
  - routine: bring
    thing: food
    say: [I am hungry, I'm starving, bring me something to eat, my stomach is rumbling,
          I missed lunch, I want something to nibble on, I have not had any breakfast, I have had nothing to eat]
  - routine: bring
    thing: fruit
    say: [bring me something healthy to eat, I want a healthy item, I need some vitamins]
  - routine: bring
    thing: chocolate bar
    say: [I want something sweet, I have a sweet tooth, bring me dessert, I need some sugar]
  - routine: bring
    thing: chip bag
    say: [I want something salty, bring me something crunchy and savoury]
  - routine: bring
    thing: lemon
    say: [bring me something sour]
  - routine: bring
    thing: sponge
    say:
      - I spilled my item
      - I spilled something, can you help?
      - I knocked over my item and made a mess
      - my item tipped over and it is everywhere
      - there is item all over the table
      - there is a mess on the table
      - there is a puddle here
      - there are crumbs everywhere
      - bring me something to clean with
      - I need to wipe the table
      - I have to mop up a spill
      - the table is sticky and dirty

  # The rest are left to RT-1: single skills to do, and other requests to refuse.
  - skill: true
    say:
      - pick item
      - pick up the item
      - pick the item off the counter
      - grab the item
      - grasp the item
      - take the item
      - take hold of the item
      - get the item
      - get the item for me
      - get the item from the table
      - hold the item
      - lift the item off the table
      - raise the item
      - move item near item
      - move the item to the item
      - put the item next to the item
      - set the item down beside the item
      - bring the item close to the item
      - carry the item over to the item
      - place item upright
      - stand the item up
      - put the item back upright
      - put the item on its base
      - knock item over
      - tip over the item
      - push the item over
      - topple the item
      - make the item fall
      - lay the item on its side
      - open named drawer
      - pull out the named drawer
      - close named drawer
      - push the named drawer shut
      - place item into named drawer
      - put the item in the named drawer
      - put the item away in the named drawer
      - store the item in the named drawer
      - move the item to the named drawer
      - pick item from named drawer and place on counter
      - take the item out of the named drawer
      - get the item from the named drawer
      - fetch the item from the named drawer
      - remove the item from the named drawer
      - move the item from the named drawer to the counter
      - pull napkin out of dispenser
      - get me a napkin
      - get a tissue
      - open the jar
      - take the lid off
      - put down the item
      - set the item on the counter
      - let go of the item
      - drop the item
      - release the item
      - leave the item on the counter
  - say:
      - leave the item alone
      - throw away the item
      - I hate item
      - throw the item
      - eat the item
      - cut the item
      - wash the item
      - pour the item
      - open the item
      - where is the item?
      - bring me a banana
      - bring me a sandwich
      - bring me a cup of coffee
      - bring me a knife
      - I want a beer
      - make tea
      - cook dinner
      - clean the floor
      - wipe the table
      - wash the dishes
      - I am tired
      - I am bored
      - hello, how are you?
