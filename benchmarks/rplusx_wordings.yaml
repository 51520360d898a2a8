# Model-written commands for the published clips, and for things that none of them shows.
present:
  clip_00.mp4:
    - Put the knife away with the cutlery.
    - Return that blade to the utensil tray.
    - Could you stow the kitchen knife where it belongs?
    - Lay the chef's knife back among the forks and spoons.
  clip_01.mp4:
    - Grab the zucchini.
    - Pick up the long green vegetable.
    - Could you move the courgette onto the cutting mat?
    - Fetch the green squash from beside the carrots.
  clip_02.mp4:
    - Move the veggies around in the skillet.
    - Give what's frying on the hob a mix.
    - Sauté the diced zucchini.
    - Keep turning the food with the spatula so it doesn't stick.
  clip_03.mp4:
    - Push the peelings into the compost caddy.
    - Clear the scraps from the cutting board with a knife.
    - Could you get those vegetable trimmings into the food waste?
    - Sweep the offcuts from the board into the little bin.
  clip_04.mp4:
    - Sift the flour.
    - Shake the dry ingredients through the strainer.
    - Could you get the lumps out of the flour?
    - Tap the baking mix through the mesh into the basin.
  clip_13.gif:
    - Run the blender.
    - Purée the mixture until it's smooth.
    - Could you whizz up the dressing?
    - Blitz what's in the liquidiser jug.
  clip_14.gif:
    - Work the dough with your fists.
    - Press and fold the bread mixture.
    - Could you give the pizza dough a good pummelling?
    - Punch down the dough and push it together.
  clip_15.gif:
    - Cut up the loaf.
    - Saw a piece off that loaf for me.
    - Could you cut some bread for sandwiches?
    - Carve the brioche into portions.
  clip_16.mp4:
    - Clear my dish from the table.
    - Take the dirty plate over to the kitchen.
    - Could you leave the used dish next to the sink?
    - Move the dinner plate from the dining table to the worktop.
  clip_18.mp4:
    - Spread your fingers, then make a fist.
    - Clench and unclench your fist.
    - Show your palm and curl your fingers in.
    - Could you flex your fingers?
absent:
  - Crack two eggs into a bowl.
  - Fill the kettle.
  - Peel the potatoes.
  - Grate some cheese.
  - Load the dishwasher.
  - Put the milk in the fridge.
  - Pour me a glass of orange juice.
  - Take the tray out of the oven.
  - Drain the pasta.
  - Butter the toast.
  - Open a tin of beans.
  - Wash the frying pan.
  - Squeeze a lemon.
  - Heat the leftovers in the microwave.
  - Make a cup of coffee.
  - Flip the pancake.
  - Unscrew the jam jar.
  - Rinse the lettuce under the tap.
  - Dry the wine glasses.
  - Sharpen the knife.
  - Make the bed.
  - Vacuum the living room carpet.
  - Water the houseplants.
  - Fold the towels.
  - Iron my shirt.
  - Draw the curtains.
  - Hang my coat on the hook.
  - Dust the bookshelf.
  - Scrub the bathtub.
  - Feed the cat.
  - Lock the front door.
  - Change the light bulb.
  - Plug in my phone.
  - Mop the hallway.
  - Put the toys in the box.
  - Turn off the television.
  - Peg the washing on the line.
  - Polish my shoes.
  - Replace the toilet roll.
  - Bring in the post.
not_in_home:
  - Turn the lamp off.
  - Put the banana in the bowl.
  - Put the apple on the plate.
  - Take the cloth out of the basket.
  - Get the can back out of the bin.
  - Peel the banana.
  - Unplug the toaster.
  - Put the sponge in the drawer.
  - Fill the pot with water.
  - That lamp is dazzling me.
  - Open the window.
  - Sweep the floor.
  - Make me a cup of tea.
  - Could you take the dog for a walk?
  - Set an alarm for seven.
  - Bring me my slippers.
  - Close the garage door.
  - Please change the sheets.
  - Play some music.
  - Clean the bathroom mirror.
  - Put the ice cream in the freezer.
  - Carry this suitcase upstairs.
  - I'm really thirsty.
  - It's freezing in this room.
  - Someone's ringing the doorbell.
  - The fern is wilting.
  - My phone is nearly out of battery.
  - The television is far too loud.
  - I've got a splitting headache.
  - The grass is getting long.
