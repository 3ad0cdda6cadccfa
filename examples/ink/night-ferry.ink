// Three faults are planted here: a loose end, an ending that cannot be reached, and a trap.
VAR coins = 2
VAR right = 0
The last ferry leaves at midnight.
-> quay

== quay
You stand on the quay with {coins} coins.
* [Help the fishers] They pay you a coin.
  ~ coins++
  -> quay
* [Climb to the signal room] -> signals
* [Go down to the boathouse] The door slams behind you. -> boathouse
+ {coins >= 3} [Buy a deck ticket] You cross under the stars. # ending: deck
  -> END
+ {coins >= 4} [Buy a cabin ticket] You sleep all the way. # ending: cabin
  -> END
+ [Go home] The ferry leaves without you. # ending: home # bad
  -> END

== boathouse
+ [Knock] Nobody comes. -> boathouse
+ {coins > 2} [Unscrew the latch with the fishers' thin coin] -> quay

== signals
The chart says: red, blue, blue, white, green, red, amber, white.
-> flag("red") -> flag("blue") -> flag("blue") -> flag("white") ->
-> flag("green") -> flag("red") -> flag("amber") -> flag("white") ->
{right < 8: Nobody answers. -> quay}
A rowing boat puts out from the island.

== flag(wanted)
~ temp raised = ""
+ [Raise red]
  ~ raised = "red"
+ [Raise blue]
  ~ raised = "blue"
+ [Raise green]
  ~ raised = "green"
+ [Raise white]
  ~ raised = "white"
+ [Raise amber]
  ~ raised = "amber"
- {raised == wanted:
  ~ right++
}
->->
