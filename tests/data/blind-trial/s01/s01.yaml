premise: A sandstorm drove you into an abandoned caravanserai, and the portcullis dropped behind you. The storm is over. Get out.
rooms:
- name: courtyard
  message: Arcades surround a well. There is a stable, and a hall with a cedar door.
  exits:
  - to: stable
  - to: hall
    when: hallopen
    not yet message: The cedar door is shut.
- name: stable
  message: Old straw and older smells.
- name: hall
  message: Cool and dim. Mosaics cover the walls.
objects:
- name: well
  room: courtyard
  message: Water glints far down. There is neither rope nor bucket.
  reactions:
  - required item: bucket on a rope
    message: You haul up a full bucket.
    item to retrieve: bucket of water
  - required item: bucket
    message: You need a rope to lower it.
    keep item: true
    repeat: true
  - required item: rope
    message: The rope alone brings up nothing.
    keep item: true
    repeat: true
- name: wall tablet
  room: courtyard
  message: An inscription, caked with dried mud. Water would wash it off.
  descriptions:
  - when: washed
    message: '"To enter the hall, name me: I follow you all day, shrink at noon, and leave you in the dark."'
  reactions:
  - required item: bucket of water
    message: 'The mud runs away. "To enter the hall, name me: I follow you all day, shrink at noon, and leave you in the dark."'
    id: washed
- name: cedar door
  room: courtyard
  message: Six brass rings of letters. An engraved hand points at the wall tablet.
  lock:
    answer: shadow
    message: The door swings in.
    id: hallopen
    when: washed
    not yet message: You have no idea of the word until you can read the tablet.
  descriptions:
  - when: hallopen
    message: Open.
- name: windlass
  room: courtyard
  message: It raises the portcullis. Its bronze cog is missing, and so is the pole that turns it.
  descriptions:
  - when: lifted
    message: Wound up.
  - when: cogged
    message: The cog is in. It needs a pole to turn it.
  reactions:
  - required item: bronze cog
    message: The cog drops onto its axle.
    id: cogged
  - required item: tent pole
    message: You fit the pole and heave. The portcullis rises.
    when: cogged
    not yet message: Without its cog the windlass turns nothing.
    id: lifted
- name: portcullis
  room: courtyard
  message: Iron bars. If it were raised you could leave.
  descriptions:
  - when: lifted
    message: It is raised. You can leave.
  reactions:
  - verb: leave
    message: You walk under the spikes.
    when: lifted
    not yet message: It is down.
    ending: out
- name: manger
  room: stable
  message: Long dry.
  reactions:
  - message: A leather bucket lies in it.
    item to retrieve: bucket
- name: camel saddle
  room: stable
  message: Its bags are still packed.
  reactions:
  - message: You find a rope, a block of salt, a comb and a brass bell.
    item to retrieve:
    - rope
    - salt block
    - comb
    - brass bell
- name: straw heap
  room: stable
  message: Something glints in it.
  reactions:
  - message: It is a dagger.
    item to retrieve: dagger
- name: rolled tent
  room: hall
  message: A stout pole is bound up inside it with rawhide thongs, too hard to untie.
  descriptions:
  - when: unrolled
    message: A heap of goat-hair cloth.
  reactions:
  - required item: dagger
    message: You cut the thongs and draw out the pole.
    keep item: true
    item to retrieve: tent pole
    id: unrolled
- name: guest book
  room: hall
  message: 'The last keeper wrote: "I have put the cog away safely. Everyone misses where they came from."'
- name: mosaic of the lion
  room: hall
  message: A lion, lying down.
- name: mosaic of the heron
  room: hall
  message: A heron, standing on one leg.
  reactions:
  - required item: salt block
    message: A panel of tiles swings out. Behind it is a bronze cog.
    item to retrieve: bronze cog
- name: mosaic of the horse
  room: hall
  message: A horse, trotting.
- name: mosaic of the gazelle
  room: hall
  message: A gazelle, looking back.
items:
- name: bucket
  message: Sound, with a handle to tie a rope to.
- name: rope
  message: Very long.
- name: bucket on a rope
  message: Ready for the well.
- name: bucket of water
  message: Cold and brimming.
- name: salt block
  message: Grey and coarse.
- name: comb
  message: Made of horn.
- name: brass bell
  message: A small harness bell.
- name: dagger
  message: Still keen.
- name: tent pole
  message: A good lever.
- name: bronze cog
  message: Part of a windlass.
combinations:
- item1: bucket
  item2: rope
  resultItem: bucket on a rope
  message: You knot the rope to the handle.
endings:
- name: out
  kind: good
  message: The dunes have all moved, but the stars are where you left them.
