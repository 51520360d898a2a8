# Model-written requests. Of each six, three are rewordings and three only hint at the task.
cloth_in_basket:
  - Drop the tea towel into the hamper.
  - Could you add that dishcloth to the laundry, please?
  - Into the wicker basket with that rag.
  - This tea towel is starting to smell.
  - I'm about to do a load of washing, and there's still one thing lying on the counter.
  - I mopped up gravy with that cloth, so nobody should dry dishes with it again.
apple_in_bowl:
  - Pop the apple into the fruit dish.
  - Would you mind setting that apple down inside the bowl?
  - Add the apple to the fruit bowl, please.
  - That apple is going to roll off the table.
  - The fruit bowl looks awfully bare.
  - There's one apple from the shopping that hasn't been put away yet.
apple_out_of_bowl:
  - Remove the apple from the fruit dish.
  - Can you fish that apple out for me?
  - Empty the bowl of its apple, please.
  - I need that bowl for my cereal, but there's fruit in it.
  - I fancy something crisp and juicy from the fruit bowl.
  - The apple in the bowl has gone bad and shouldn't stay there.
banana_on_plate:
  - Lay the banana on the dish.
  - Could you plate up that banana for me?
  - I'd like you to move the banana over to the plate.
  - I'm sitting here with an empty plate and I could do with some potassium.
  - The baby is ready for her banana, and she only eats off a plate.
  - I'd love some soft fruit that I can peel with my fingers.
can_in_bin:
  - Toss that soda can in the trash.
  - Would you get rid of the empty tin, please?
  - Chuck the drink can out with the rubbish.
  - I've finished my cola.
  - There's still a piece of litter on the table.
  - They collect the aluminium recycling tomorrow, and we've missed one.
lid_on_pot:
  - Cover the saucepan.
  - Could you pop the top back on the casserole?
  - Close up the pot with its lid, please.
  - The soup is going to get cold standing open like that.
  - Sauce is spattering all over the hob.
  - I don't want flies getting into the stew.
lid_off_pot:
  - Uncover the saucepan.
  - Would you lift the top from the casserole for me?
  - That lid needs to come off, please.
  - The pasta is about to boil over.
  - I wonder what's cooking in that pot.
  - It's time to add salt to the soup, but I can't get at it.
wipe_board:
  - Sponge down the cutting board.
  - Could you give the chopping block a quick clean?
  - Rub the mess off that board, please.
  - There's tomato juice all over where I was slicing.
  - I want to cut up some fruit next, but the board is covered in garlic.
  - The cutting board feels sticky.
open_drawer:
  - Pull the drawer out.
  - Would you slide that drawer towards me, please?
  - Give the drawer handle a tug so it comes open.
  - I need to get at the spoons.
  - I think my keys might be in that drawer.
  - My hands are full, and this clean cutlery has to go away.
close_drawer:
  - Shut that drawer.
  - Could you push the drawer back in, please?
  - Slide the drawer all the way home.
  - I keep banging my hip on that thing sticking out of the cabinet.
  - I've got everything I wanted from the drawer.
  - The toddler can reach the knives with the drawer like that.
lamp_on:
  - Switch the light on.
  - Would you light the table lamp for me?
  - Get that lamp shining, please.
  - It's getting dark in here.
  - I can hardly make out the words in my book.
  - The sun has gone down already.
toaster_down:
  - Start the toaster.
  - Could you push the bread down to toast, please?
  - Lower the slider on the side of the toaster.
  - I'd love a slice of toast.
  - That bread won't brown itself.
  - I've got the butter and marmalade out, and nothing hot to spread them on.
