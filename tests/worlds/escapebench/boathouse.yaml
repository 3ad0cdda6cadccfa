- name: boathouse
  desc: Water slaps under the planks.
  scene_relations:
    Up the ladder: loft
    Through the hatch: jetty
  items:
  - position: In the floor
    item:
      name: hatch
      states:
      - desc: Two empty sockets flank the hatch.
        neg_reward: It will not lift.
        transitions:
        - wait_for:
          - apply, gaff
          - apply, peg
          trigger:
          - change_state, 1
          - change_interact, False.
          - change_visible, scene, jetty, True
          - change_state, tool, lantern, 1
          reward: The hatch swings up.
      - desc: The hatch stands open.
  - position:
    item:
      name: bell
      states:
      - desc: A brass bell.
        transitions:
        - wait_for:
          - click
          trigger:
          - change_visible, tool, hook, True
          - change_interact, item, loose rung, True
          reward: Something drops in the loft.
  tools:
  - position: Against the wall
    tool:
      name: pole
      states:
      - desc: A bare pole.
        wait_for: [hook]
      - desc: A pole with a hook on it.
        apply_to: [gaff]
  - position: On a nail
    tool:
      name: lantern
      states:
      - desc: The glass is fogged.
      - desc: The draught clears the glass, on which 0451 is scratched.

- name: loft
  desc: Nets hang from the rafters.
  scene_relations:
    Down the ladder: boathouse
  items:
  - position: Atop the ladder
    item:
      name: loose rung
      interactable: False
      states:
      - desc: A rung that has worked loose.
        transitions:
        - wait_for:
          - click
          trigger:
          - change_state, 7
          - become_tool, peg
  tools:
  - position: On the floor
    tool:
      name: hook
      visible: False
      states:
      - desc: An iron hook.
        apply_to: [pole]
  - position: Atop the ladder
    tool:
      name: peg
      visible: False
      states:
      - desc: A stout peg.
        apply_to: [hatch]
  - position: Under the nets
    tool:
      name: gaff
      states:
      - desc: A gaff with no shaft.
        wait_for: [pole]
        apply_to: [loose rung]
      - desc: A sound gaff.
        apply_to: [hatch]

- name: jetty
  desc: A boat is chained here.
  visible: False
  scene_relations:
    Back inside: boathouse
  items:
  - position: On the chain
    item:
      name: padlock
      states:
      - desc: A padlock with four wheels.
        transitions:
        - wait_for:
          - input, 0451
          trigger:
          - change_interact, False
          reward: You row away. GAME END!
