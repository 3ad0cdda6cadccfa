premise: The wind has slammed the gate of your aunt's walled bee garden, and she is away until Sunday. Find a way out.
rooms:
- name: garden
  message: High brick walls, lavender, and a steady hum. There is a honey shed, and a path to the orchard corner.
  exits:
  - to: orchard corner
  - to: honey shed
    when: shedopen
    not yet message: The shed is locked.
- name: honey shed
  message: Jars glow on every shelf.
- name: orchard corner
  message: One big hive stands under the pear tree.
objects:
- name: gate
  room: garden
  message: 'Locked. A tag reads: "Spare key is inside the big hive, where no thief will look."'
  descriptions:
  - when: gateopen
    message: Unlocked. Push it.
  reactions:
  - required item: clean key
    message: The lock turns. You have only to push.
    id: gateopen
  - required item: waxy lump
    message: The key is so thick with wax that it will not go in. The wax must be melted off.
    keep item: true
    repeat: true
  - verb: push
    message: The gate swings out.
    when: gateopen
    not yet message: It is locked.
    ending: out
- name: flower bed
  room: garden
  message: 'Four labels. "Heather: flowers in September." "Crocus: flowers in March." "Lavender: flowers in July." "Hawthorn: flowers in May."'
- name: shed door
  room: garden
  message: 'Four buttons, each painted with a flower. Above them: "Follow the bees through the year, from spring to autumn."'
  lock:
    sequence:
    - crocus
    - hawthorn
    - lavender
    - heather
    choices:
    - crocus
    - hawthorn
    - heather
    - lavender
    message: The shed opens.
    id: shedopen
  descriptions:
  - when: shedopen
    message: It is open.
- name: scarecrow
  room: garden
  message: It is dressed as a beekeeper.
  reactions:
  - message: You borrow its veil, which has a long tear.
    item to retrieve: torn veil
- name: bee manual
  room: honey shed
  message: '"To open a hive: fill the smoker with dry sacking and light it. Smoke the bees, with a sound veil on your head. Then prise off the lid with the hive tool."'
- name: shelf
  room: honey shed
  message: Honey, labels, more honey.
  reactions:
  - message: You take a smoker and a box of matches.
    item to retrieve:
    - smoker
    - matches
- name: biscuit tin
  room: honey shed
  message: No biscuits, of course.
  reactions:
  - message: It holds a needle and thread.
    item to retrieve: needle and thread
- name: wax melter
  room: honey shed
  message: A pan of water kept hot by the sun, for melting wax off things.
  reactions:
  - required item: waxy lump
    message: The wax floats away and leaves a bright key.
    item to retrieve: clean key
- name: wheelbarrow
  room: orchard corner
  message: It has been left under cover.
  reactions:
  - message: You find some dry sacking and a flat steel hive tool.
    item to retrieve:
    - sacking
    - hive tool
- name: big hive
  room: orchard corner
  message: Guard bees crowd the entrance. The lid is gummed down. You would want smoke and a sound veil.
  descriptions:
  - when: lifted
    message: The bees are back at work.
  - when: calm
    message: The bees are drowsy. The lid is still gummed down and needs prising.
  reactions:
  - required item: lit smoker
    message: You put on the veil and puff. The bees go quiet.
    when: has mended veil
    not yet message: Not without a sound veil over your face.
    id: calm
  - required item: hive tool
    message: The lid cracks free. On the frames lies a key, buried in wax.
    when: calm
    not yet message: The bees boil up at you. Smoke them first.
    item to retrieve: waxy lump
    id: lifted
  - required item: mended veil
    message: You have the veil ready. Now the bees need smoke.
    keep item: true
    repeat: true
items:
- name: torn veil
  message: A bee could fly straight through. It needs sewing.
- name: mended veil
  message: Bee-proof.
- name: smoker
  message: A can with bellows. It has no fuel in it.
- name: packed smoker
  message: Ready to light.
- name: lit smoker
  message: It gives cool white smoke.
- name: matches
  message: Nearly a full box.
- name: sacking
  message: Dry. It would smoulder well.
- name: hive tool
  message: A small pry bar.
- name: needle and thread
  message: Already threaded.
- name: waxy lump
  message: A key encased in beeswax. Hot water would melt it clean.
- name: clean key
  message: The gate key.
combinations:
- item1: torn veil
  item2: needle and thread
  resultItem: mended veil
  message: You sew up the tear.
- item1: smoker
  item2: sacking
  resultItem: packed smoker
  message: You stuff the sacking in.
- item1: packed smoker
  item2: matches
  resultItem: lit smoker
  message: The sacking smoulders.
endings:
- name: out
  kind: good
  message: You walk down the lane smelling of smoke, without one sting.
