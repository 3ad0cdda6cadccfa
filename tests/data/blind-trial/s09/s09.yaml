premise: You are a volunteer in the fossil department, and the night alarm has sealed the wing. Get out by the fire stairs.
rooms:
- name: gallery
  message: Four skeletons stand in the gloom. The preparation lab is open. There is a store, and a door to the fire stairs.
  exits:
  - to: lab
  - to: store
    when: storeopen
    not yet message: The store is locked.
- name: lab
  message: Dust lies on everything.
- name: store
  message: Racks of numbered boxes.
objects:
- name: skeleton labels
  room: gallery
  message: 'Crocodile: 9 m long, 3.4 m high as mounted, 2,500 kg. Sloth: 6 m long, 3.1 m high as mounted, 4,000 kg. Turtle: 4 m long, 1.2 m high as mounted, 2,000 kg. Bird: 2 m long, 2.8 m high as mounted, 600 kg.'
- name: store door
  room: gallery
  message: 'Four buttons, each with an animal. A sticker says: "Our four stars, in order of size."'
  lock:
    sequence:
    - turtle
    - bird
    - sloth
    - crocodile
    choices:
    - bird
    - crocodile
    - sloth
    - turtle
    message: The store opens.
    id: storeopen
  descriptions:
  - when: storeopen
    message: Open.
- name: sand pit
  room: gallery
  message: '"Young diggers: use a brush to uncover the chisel Professor Amsel lost!"'
  descriptions:
  - when: swept
    message: Just sand.
  reactions:
  - required item: brush
    message: You sweep the sand aside. It is a real chisel.
    item to retrieve: chisel
    id: swept
- name: fire door
  room: gallery
  message: 'The release is a three-pronged socket, labelled by some wit: "Fits the raptor claw. Use a cast; the original is lost." Once released, you push.'
  descriptions:
  - when: released
    message: Released. Push it.
  reactions:
  - required item: plaster claw
    message: The claw turns, and the bolts draw back.
    id: released
  - verb: push
    message: The door opens on the stairs.
    when: released
    not yet message: It is bolted.
    ending: out
- name: lab bench
  room: lab
  message: Dental picks and tea mugs.
  reactions:
  - message: You take a soft brush and a mixing bowl.
    item to retrieve:
    - brush
    - bowl
- name: sink
  room: lab
  message: The tap works. You need something to hold the water.
  reactions:
  - required item: bowl
    message: You fill the bowl.
    item to retrieve: bowl of water
- name: drying oven
  room: lab
  message: '"Filled moulds only. Sets plaster in one minute."'
  reactions:
  - required item: filled mould
    message: Ping. You peel the rubber off a hard white claw.
    item to retrieve: plaster claw
- name: casting guide
  room: lab
  message: '"Stir plaster powder into water. Pour it into the mould. Set it in the oven."'
- name: crate
  room: store
  message: Stencilled MOULDS. The lid is nailed down, with a crack wide enough for a blade.
  descriptions:
  - when: levered
    message: The other moulds are all of teeth.
  reactions:
  - required item: chisel
    message: You lever up the lid and find the claw mould.
    item to retrieve: claw mould
    id: levered
- name: supply rack
  room: store
  message: Sacks and tubs.
  reactions:
  - message: You take a bag of plaster powder.
    item to retrieve: plaster powder
items:
- name: brush
  message: For sweeping sand off finds.
- name: bowl
  message: Empty.
- name: bowl of water
  message: Ready for mixing.
- name: chisel
  message: Broad and strong.
- name: plaster powder
  message: Just add water.
- name: wet plaster
  message: Ready to pour into a mould.
- name: claw mould
  message: A rubber mould of a three-pronged claw.
- name: filled mould
  message: It needs the oven.
- name: plaster claw
  message: Hard, with three prongs.
combinations:
- item1: bowl of water
  item2: plaster powder
  resultItem: wet plaster
  message: You stir it to a cream.
- item1: wet plaster
  item2: claw mould
  resultItem: filled mould
  message: You pour the plaster in.
endings:
- name: out
  kind: good
  message: You take the stairs two at a time, and sixty million years fall behind.
