premise: >-
  Your great-aunt Odile made clocks. The night she died they all stopped, and tonight, come in
  out of the rain to close up her house, you hear the front door lock behind you. Get out.
  Better still, finish what she left undone.

rooms:
  - name: hall
    message: A narrow hall, and not one tick in it.
    descriptions:
      - when: light switch is off
        message: The hall is dark, but for a green glow along one wall.
    exits:
      - to: workshop
        when: workshop open
        not yet message: The workshop door is held by its letter lock.
  - name: workshop
    message: Brass filings and cold tea. A ladder goes up to the loft.
    exits: [loft]
  - name: loft
    message: The inside of the great clock. Rain drums on the slates.

flags: [awake, traded, hung, oiled]

objects:
  # The hall
  - name: letter
    room: hall
    message: >-
      "My dear, the spare key is in the workshop, if you only want to go home. But I have rung
      the great clock every night for forty years, and someone is listening for it. Ask Tock. O."
  - name: front door
    room: hall
    message: Oak, and locked. Once you are through it, you know that you will not come back.
    reactions:
      - required item: spare key
        message: The key turns.
        ending: out in the rain
  - name: overcoat
    room: hall
    message: Odile's overcoat, worn through at the elbows.
    reactions:
      - message: In the pocket is a winding key, with a feather engraved on it.
        item to retrieve: winding key
  - name: magpie
    room: hall
    message: A brass magpie, slumped on its perch. Its collar says TOCK. It has a square hole in its back.
    descriptions:
      - when: awake
        message: Tock the magpie looks you over for anything that shines.
    reactions:
      - required item: winding key
        message: >-
          It whirrs and shakes out its feathers. "Late! Nine days late!
          Well, talk. I know about Odile, and the lock, and the pendulum."
        set: {awake: on}
      - required item: thimble
        when: awake
        keep item: true
        not yet message: The bird has run down.
        message: '"Pretty. If that is an offer, talk to me about the pendulum."'
        repeat: true
    topics:
      - name: Odile
        when: awake
        not yet message: The bird has run down.
        message: >-
          "She quarrelled with her brother Edwin, and they never spoke again. But every night
          she aimed the bell at his lighthouse and rang it, and every night he dipped the lamp."
      - name: the lock
        when: awake and not workshop open
        message: '"She could never remember the word. She used to stand here in the dark until it came to her."'
      - name: the pendulum
        when: awake and not traded
        message: >-
          "The bob? It fell off, so it is mine." Something round gleams under his wing.
          "I might swap. I have plenty of brass, but nothing in silver."
        choices:
          - name: offer the thimble
            when: has thimble
            not yet message: '"Show me some silver first."'
            message: He puts the thimble on like a hat, and kicks the bob over to you.
            items to lose: thimble
            item to retrieve: bob
            set: {traded: on}
          - name: demand it
            message: '"I am made of brass," says Tock. "I can wait."'
  - name: light switch
    room: hall
    verb: flip
    states:
      "on": A round switch that you can flip. The light is on.
      "off": A round switch that you can flip. The light is off.
  - name: wall clocks
    room: hall
    message: Five clocks, each stopped at its own hour. Their faces have smears of the paint that makes watch hands glow.
    descriptions:
      - when: light switch is off
        message: Each of the five faces now bears a glowing letter.
  - name: glowing letters
    room: hall
    visible when: light switch is off
    message: >-
      The clock stopped at seven shows an O, the one at two an H, the one at eleven an N,
      the one at five an R, and the one at three an E.
  - name: workshop door
    room: hall
    message: It has five wheels of letters, and a motto. "Early before late."
    descriptions:
      - when: workshop open
        message: It stands open.
    lock:
      answer: heron
      clues: glowing letters
      id: workshop open
      message: The wheels click home, and the workshop door swings open.
  - name: barometer
    room: hall
    message: It says RAIN. The needle has been soldered there.
  - name: umbrella stand
    room: hall
    message: Empty, of course.

  # The workshop
  - name: workbench
    room: workshop
    message: >-
      Her last list is chalked on it. "Great clock: put the bob back on its rod, and hang it.
      Oil the dial. Aim. Pull the bell rope."
  - name: drawer
    room: workshop
    message: A shallow drawer, labelled GOING OUT.
    reactions:
      - message: It holds the spare key to the front door.
        item to retrieve: spare key
  - name: sewing tin
    room: workshop
    message: A biscuit tin that has never held a biscuit.
    reactions:
      - message: Among the buttons is a silver thimble.
        item to retrieve: thimble
  - name: tool rack
    room: workshop
    message: Files and pliers, in order of size.
    reactions:
      - message: At the end hangs a long steel rod, threaded at its foot.
        item to retrieve: rod
  - name: shelf
    room: workshop
    message: Jars of screws, too small to see.
    reactions:
      - message: Behind them stands an oil can.
        item to retrieve: oil can
  - name: map
    room: workshop
    message: Odile's own drawing of the bay.
    picture:
      file: clock-house.png
      alt: >-
        A map with the clock house in the middle. A church lies to the north, a windmill to the
        east, an orchard to the south, and a lighthouse to the west, across the water.
  - name: teacup
    room: workshop
    message: She has been stirring it with a minute hand.

  # The loft
  - name: great clock
    room: loft
    message: Wheels as tall as you are. An empty hook shows where the pendulum belongs.
    descriptions:
      - when: hung
        message: The pendulum swings, and the wheels step round.
    reactions:
      - required item: pendulum
        message: You hang it and give it a push. Tick. All through the house, small clocks join in.
        set: {hung: on}
      - required item: rod
        keep item: true
        repeat: true
        message: It fits the hook, but will not swing without a weight on the end.
  - name: dial
    room: loft
    states:
      north: A dial that you can turn, to aim the bell's horn. It points north.
      east: The dial points east.
      south: The dial points south.
      west: The dial points west.
    descriptions:
      - when: not oiled
        message: A dial that you could turn, to aim the bell's horn. It has rusted at north.
    reactions:
      - required item: oil can
        message: The rust drinks every drop, and the dial comes free. It points north.
        set: {oiled: on}
      - verb: turn
        when: oiled
        not yet message: It is rusted fast.
        set: {dial: next}
  - name: bell rope
    room: loft
    message: >-
      It is frayed to a thread, and will bear one pull, no more. A wire runs from it
      to the lock of the front door. Be sure of your aim.
    reactions:
      - verb: pull
        when: hung and dial is west
        not yet message: You take up the slack, and stop. The bell cannot strike until the clock is going.
        message: The bell rolls out across the water.
        ending: the answering light
      - verb: pull
        when: hung and dial is not west
        message: The bell rolls out over dark fields, and the rope parts. Downstairs, the door unlocks.
        ending: out in the rain
  - name: red pin
    room: loft
    message: Its tag says "HOLDS THE WEIGHTS. DO NOT PULL. I MEAN IT. O."
    reactions:
      - verb: pull
        message: It slides out very easily.
        ending: dead weight
  - name: window
    room: loft
    message: Streaming with rain. You cannot make out which way anything lies.
  - name: armchair
    room: loft
    message: One armchair, and beside it two glasses. One has never been used.

items:
  - {name: winding key, message: A square key with a feather engraved on it.}
  - {name: spare key, message: It opens the front door.}
  - {name: thimble, message: Real silver. It catches the light.}
  - {name: rod, message: Half of a pendulum. Something screws on to its foot.}
  - {name: bob, message: A brass weight with a threaded hole.}
  - {name: pendulum, message: It is ready to hang.}
  - {name: oil can, message: There is enough for one stubborn job.}

combinations:
  - {item1: rod, item2: bob, resultItem: pendulum, message: You screw the bob on to the rod.}

endings:
  - name: the answering light
    kind: "true"
    message: >-
      Far off, the lighthouse dips its lamp, and dips it again. Within the hour an old man in
      oilskins is at the open door. "Nine days," he says. "I thought so." You fetch the second glass.
  - name: out in the rain
    kind: normal
    message: You walk to the station. Across the bay a lighthouse turns and turns, as if waiting for something.
  - name: dead weight
    kind: bad
    message: >-
      Half a ton of iron goes down through two floors, and takes the ladder with it.
      From far below a small voice says, "She did mean it."

hints:
  - until: workshop open
    tiers:
      - The paint on the wall clocks is not meant for a lit room.
      - Flip the light switch, and read the letters from the earliest hour to the latest.
      - Enter HERON at the workshop door.
  - until: awake
    tiers:
      - The magpie is clockwork, and Odile kept things in her pockets.
      - Examine the overcoat, and use the winding key on the magpie.
  - until: traded
    tiers:
      - Tock has part of the pendulum, and would like something silver.
      - Take the thimble from the sewing tin. Talk to the magpie about the pendulum, then offer the thimble.
  - until: hung
    tiers:
      - The list on the workbench says what the great clock lacks.
      - Combine the bob with the rod from the tool rack, and use the pendulum on the great clock.
  - until: oiled
    tiers:
      - Something in the workshop will shift rust.
      - Use the oil can from the shelf on the dial.
  - tiers:
      - Who was listening for the bell? Tock knows.
      - Edwin keeps the lighthouse. Find it on the map.
      - Turn the dial to west, and pull the bell rope.

notes:
  route:
    - [examine, overcoat]
    - [use_item, winding key, magpie]
    - [talk, Odile, magpie]
    - [do, flip, light switch]
    - [examine, glowing letters]
    - [enter, heron, workshop door]
    - [go, workshop]
    - [examine, sewing tin]
    - [examine, tool rack]
    - [examine, shelf]
    - [examine, map]
    - [go, hall]
    - [talk, the pendulum, magpie]
    - [talk, offer the thimble, magpie]
    - [combine_item, rod, bob]
    - [go, workshop]
    - [go, loft]
    - [use_item, pendulum, great clock]
    - [use_item, oil can, dial]
    - [do, turn, dial]
    - [do, turn, dial]
    - [do, turn, dial]
    - [do, pull, bell rope]
  hints:
    - {step: [use_item, winding key, magpie], source: [examine, magpie], quote: square hole}
    - {step: [do, flip, light switch], source: [examine, wall clocks], quote: makes watch hands glow}
    - {step: [enter, heron, workshop door], source: [examine, glowing letters]}
    - {step: [talk, offer the thimble, magpie], source: [talk, the pendulum, magpie], quote: nothing in silver}
    - {step: [combine_item, rod, bob], source: [examine, workbench], quote: put the bob back on its rod}
    - {step: [use_item, oil can, dial], source: [examine, workbench], quote: Oil the dial}
    - {step: [do, turn, dial], source: [examine, map], quote: a lighthouse to the west}
    - {step: [do, pull, bell rope], source: [talk, Odile, magpie], quote: aimed the bell at his lighthouse}
  red herrings: [barometer, umbrella stand, teacup, window, armchair]
  remarks: Model-written, as is the code that drew its picture.
