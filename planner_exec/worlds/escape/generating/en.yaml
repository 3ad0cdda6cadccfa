# The words of generated stages. Any change here changes what a seed gives.
space: " "
numbered: "{noun} no. {number}"
marked: "{group} with the {emblem}"
conditions: [dusty, old, battered, grimy, scuffed, shabby, plain, stained, worn, sooty, antique, cheap, fine, musty]
colours: [red, green, blue, grey, black, white, brown, yellow, ochre, maroon]
ranks: [upper, lower, inner, outer, great, little]
wings: [north, south, east, west]
rooms: [laundry, library, pantry, gallery, chapel, nursery, workshop, ballroom, scullery, study, armoury, infirmary, dairy, conservatory, map room, music room]
papers: [diary, letter, postcard, notebook, memo, ledger, telegram, logbook]
writers: [cook, butler, gardener, governess, watchman, housekeeper, valet, locksmith, doctor]

premises:
  - You wake in the {area} of a vast, deserted mansion. Find the way out. No door here lets you back, so read what the servants left while you can.
  - A storm drove you into the {area} of an abandoned hotel, and the porch fell in behind you. Its doors open only one way. Old papers may help you further on.
finds:
  - You feel around in it and come up with the {prize}.
  - A patient search turns up the {prize}.
  - Right at the bottom, someone has hidden the {prize}.
  - You are about to give up when you notice the {prize}.
  - Pushed well out of sight is the {prize}.
rewards:
  - You lift out the {prize}.
  - There lies the {prize}.
  - Your reward is the {prize}.
  - That gets you the {prize}.
  - Out comes the {prize}.
tool_kept: ["The {tool} may serve again.", "You hold on to the {tool}."]
tool_spent: ["The {tool} is past further use.", "That was the end of the {tool}."]
still_bolted:
  - It fits, but a bolt still holds. Its cable runs to the {mechanism}.
  - Something else bars the way, and it seems to be worked from the {mechanism}.
arrivals:
  - You enter the {area}, and the way back slams shut.
  - Beyond is the {area}. A bar drops behind you.
  - You slip into the {area} just before it closes for good.
  - Steps lead to the {area}, and collapse as you leave them.
endings: [You walk out into the morning air., Beyond it is the open road. You are free.]
clues:
  - "The {writer} writes: 'If you get as far as the {area}, the only {group} worth trying is marked with {riddle}.'"
  - "'I saw the {writer} creep into the {area} and hide something. Which {group}? Look for {riddle}.'"
  - "'Two of the three in the {area} are shams. The real {group} bears {riddle}.' It is signed by the {writer}."
  - "'The {writer} can never remember which {group} to open in the {area}. I keep saying: think of {riddle}.'"
  - "One line is underlined: 'Tell the new {writer} that our {group} in the {area} shows {riddle}.'"
  - "'I leave to my faithful {writer} whatever lies in the {area}, in the {group} under the sign of {riddle}.'"
marks: ["This one bears the {emblem}.", "Only its painted {emblem} sets it apart.", "The {emblem} is carved on its front."]

open_exit: {noun: garden door, look: "It looks locked, but swings wide as you lean in for a closer look."}
hiding_places:
  - {noun: overcoat, look: "It hangs from a peg, dragged down on one side by its pocket."}
  - {noun: hamper, look: The sheets in it have been turned over by someone in a hurry.}
  - {noun: desk, look: "One drawer will not quite close, however it is pushed."}
  - {noun: armchair, look: Its cushion sits a little higher than it should.}
  - {noun: umbrella stand, look: It holds no umbrellas and still rattles when nudged.}
  - {noun: coal scuttle, look: It is stuffed with crumpled newspaper instead of coal.}
  - {noun: bookcase, look: The books on its lowest shelf stand an inch too far forward.}
  - {noun: toy box, look: Wooden soldiers lie heaped in it like the end of a battle.}
  - {noun: riding boot, look: It stands alone by the wall and is oddly hard to tip over.}
  - {noun: sideboard, look: The silver is gone and the doors have been left ajar.}
  - {noun: cradle, look: The blankets are tucked around a lump of the wrong shape.}
  - {noun: suitcase, look: It was half packed for a journey that nobody made.}
packets:
  - {noun: biscuit tin, look: The lid is loose and what slides about in it is no biscuit.}
  - {noun: parcel, look: Its paper is so soft with age that it falls open at a touch.}
  - {noun: satchel, look: A single buckle holds the flap over something lumpy.}
  - {noun: hatbox, look: It is full of tissue paper and too heavy for any hat.}
red_herrings:
  - {noun: portrait, look: Its eyes seem to follow you. Behind the frame there is only a pale square of wall.}
  - {noun: barometer, look: "The needle points to Stormy. You tap the glass, and it goes on pointing to Stormy."}
  - {noun: globe, look: A promising seam runs round the equator. It turns out to be where the halves were glued.}
  - {noun: chessboard, look: The pieces stand in the middle of a game that both sides appear to be losing.}
  - {noun: bell pull, look: "Far away in the building something jingles. You wait a good while, but nobody comes."}
  - {noun: suit of armour, look: One gauntlet points meaningfully at the corner. The corner is entirely empty.}
  - {noun: calendar, look: "The ninth of March is ringed three times, with a reminder to order more turnips."}
  - {noun: stuffed pike, look: Its jaws gape as if to offer you something. They hold nothing but teeth and dust.}
  - {noun: mirror, look: You breathe on it in hope of a secret message and see only your own face fade.}
  - {noun: telephone, look: You lift the receiver and listen. The line has been dead for a great many years.}
# An item with two obstacles is a tool that can be kept.
obstacles:
  - {item: crowbar, noun: crate, look: "Its lid is nailed down, with a gap to lever at.", done: The nails shriek and let go.}
  - {item: crowbar, noun: floorboard, look: It sounds hollow but fingers cannot prise it up., done: It tips up with a crack.}
  - {item: knife, noun: mail sack, look: "The neck is sealed, but the rest is only canvas.", done: You slit it down one side.}
  - {item: knife, noun: mattress, look: Something hard has been sewn up inside it., done: The stitches part one by one.}
  - {item: screwdriver, noun: vent cover, look: Four slotted heads hold it over a dark recess., done: You undo all four.}
  - {item: screwdriver, noun: wireless set, look: Something rattles behind its screwed-on back., done: The back comes away.}
  - {item: hammer, noun: china pig, look: It is heavy and has no opening. It would smash easily., done: One blow is enough.}
  - {item: hammer, noun: plaster bust, look: It is hollow and cracked. A hard knock would split it., done: It falls in two.}
  - {item: hacksaw, noun: birdcage, look: It is welded shut but the metal bars are thin., done: You saw through two bars.}
  - {item: hacksaw, noun: chained trunk, look: The chain has no lock and one link is worn thin., done: The link gives at last.}
  - {item: stepladder, noun: high shelf, look: "Something lies on it, far above your reach.", done: You climb up to it.}
  - {item: stepladder, noun: chandelier, look: "A shape is lodged in it, ten feet overhead.", done: The top rung is just enough.}
  - {item: lit lantern, noun: crawlway, look: It is too dark in there to see your own hand., done: The shadows draw back.}
  - {item: magnet line, noun: floor drain, look: A steel tag glints a yard below the narrow grating., done: You fish until something clicks.}
  - {item: hooked pole, noun: hanging basket, look: It dangles by a loop out over the stairwell., done: You snag the loop and pull.}
  - {item: hot kettle, noun: icebox, look: A dark shape is frozen into the solid block inside., done: The ice runs away in steam.}
  - {item: oil can, noun: iron coffer, look: "It is not locked, but its hinges have rusted solid.", done: A few drops free the lid.}
  - {item: trowel, noun: palm tub, look: The hard soil has been dug up once and stamped flat., done: You dig down to the roots.}
look_alikes:
  - {item: locker key, noun: locker, look: "One of three alike, each with a small keyhole.", done: The key turns.}
  - {item: coin, noun: vending machine, look: "One of three in a row, each with a slot.", done: Its flap drops open.}
  - {item: winder, noun: clock, look: "One of three, all run down, with shuttered faces.", done: It strikes and opens.}
  - {item: spanner, noun: tank, look: "One of three, each closed by a large nut.", done: The nut spins off.}
  - {item: corkscrew, noun: cask, look: "One of three, each stopped with a wide cork.", done: The cork pops.}
mechanisms:
  - {item: fuse, noun: switchboard, look: It powers the bolt on the way out. One pair of clips is empty., done: It hums and a bolt snaps back.}
  - {item: cogwheel, noun: gearbox, look: Its teeth would work the exit bolt but for one bare axle., done: The gears turn and draw the bolt.}
  - {item: sandbag, noun: pulley, look: Its rope runs to the exit bolt. The other end needs a weight., done: The rope sinks and hauls the bolt clear.}
  - {item: drive belt, noun: motor, look: It spins idly beside the wheel that works the exit bolt., done: The two turn together and the bolt slides.}
doors:
  - {item: door key, noun: oak door, look: The way on has a keyhole as long as your thumb., done: The lock grinds round.}
  - {item: crank, noun: shutter, look: It would roll up if its square spindle could be turned., done: You wind it up.}
  - {item: doorknob, noun: panelled door, look: There is only a hole where you would grip it., done: The latch lifts.}
  - {item: ticket, noun: turnstile, look: A thin slit asks for proof that you have paid., done: It clanks round.}
  - {item: axe, noun: boarded arch, look: The planks across it will have to be chopped away., done: You hack a gap.}
  - {item: medallion, noun: gate, look: In place of a lock it has a round engraved hollow., done: The two designs meet.}
recipes:
  lit lantern: {parts: [unlit lantern, matchbox], done: "The last match catches, and the wick settles into a steady flame that would light any corner."}
  magnet line: {parts: [magnet, ball of twine], done: You knot the twine round the magnet. Now it can be lowered where no arm would fit.}
  hooked pole: {parts: [pole, boathook head], done: "The hook's socket grips the end of the pole, and your reach is six feet longer."}
  hot kettle: {parts: [cold kettle, spirit stove], done: The stove has just enough fuel left to bring the water to a rolling boil.}
  hacksaw: {parts: [saw frame, saw blade], done: You hook the blade into the frame and tighten it until it sings when plucked.}
  axe: {parts: [axe head, haft], done: You drive the haft into the head against the floor. It should last for one good job.}
  medallion: {parts: [left half-disc, right half-disc], done: "The broken edges lock together, and the engraving runs whole across the join."}
  sandbag: {parts: [empty bag, pail of sand], done: You pour in all the sand and tie the neck. It is as much as you can lift.}
  crank: {parts: [bent shaft, hand grip], done: "The grip snaps onto the shaft, making a handle with a square socket at the far end."}
emblems:
  - {noun: anchor, riddle: what holds a ship still}
  - {noun: owl, riddle: the bird that hunts by night}
  - {noun: crown, riddle: what a king wears to work}
  - {noun: bee, riddle: the maker of honey}
  - {noun: moon, riddle: what waxes and wanes}
  - {noun: acorn, riddle: the beginning of an oak}
  - {noun: spider, riddle: the weaver with eight legs}
  - {noun: snail, riddle: the slow one who carries his house}
  - {noun: rose, riddle: the flower with thorns}
  - {noun: harp, riddle: what angels play}
  - {noun: camel, riddle: the beast that crosses deserts}
  - {noun: frog, riddle: what a tadpole becomes}
format_2:
  is_in_state: '"{thing}" is "{state}"'
  is_in_room: 'in "{room}"'
  has: 'has "{item}"'
  happened: '"{event}"'
  switch:
    noun: light switch
    look: The far end of the room has a lamp of its own.
    verb: press
    states: {"off": The lamp at the far end is out., "on": The lamp at the far end is lit.}
  dial:
    noun: dial
    look: A rod runs from it to the way out.
    verb: turn
    states: {north: It points north., east: It points east., south: It points south., west: It points west.}
  dial_clue: "'Nobody leaves the {room} unless the {dial} points {state}.'"
  dial_holds: It fits, but something still holds. Every bolt must be drawn, and the {dial} set.
  shut: The way there is still shut.
  word_lock: {noun: puzzle box, look: "Its letter wheels ask for {riddle}. Painted round them: {emblems}."}
  character: {noun: "{writer}'s ghost", look: "It drifts about, looking for its {belonging}."}
  belongings: [pipe, thimble, pocket watch, snuffbox, comb, harmonica]
  small_talk: {noun: way out, look: "'Bring me my {belonging}, and I will help you on your way.'"}
  thanks: "'At last!' It takes the {belonging} and gives you the {prize}."
  open_verb: open
  keepsake: {noun: locket, look: It holds a portrait of the last family to live here.}
  normal_ending: {noun: Escape, look: You feel that you have left something behind.}
  true_ending: {noun: Homecoming, look: "You take the locket with you, and the house is at peace."}
  nudge: Think about the {name}.
  steps:
    examine: Examine the {0}.
    use_item: Use the {0} on the {1}.
    combine_item: Combine the {0} with the {1}.
    do: "You need to {0} the {1}."
    enter: Enter '{0}' in the {1}.
    talk: Ask the {1} about the {0}.
    go: Go to the {0}.
