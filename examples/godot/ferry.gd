# A tiny game for Godot 3. It reads one request a line from server.py, and answers each in a line.
extends SceneTree

const OPENING = "The last ferry is about to pass the island. Make it stop for you."

var place = "jetty"
var things = {"jetty": ["notice", "lamp", "rowboat", "hut"], "hut": ["tide table", "locker", "jetty"]}
var inventory = []
var score = 0
var tide = 0


# The rules. Each verb gives what it has to say, and reply_to adds what the player can see.

func start_game(run_seed):
	seed(int(run_seed))
	tide = 10 + randi() % 14
	return {"text": OPENING}


func examine(thing):
	var texts = {
		"notice": "The ferry stops only for a lit lamp. Matches are kept in the hut.",
		"lamp": "A signal lamp, full of oil.",
		"rowboat": "Daylight shows between its planks.",
		"tide table": "High tide is at %d:00. Someone has circled the hour." % tide,
		"locker": "It has a dial of two digits, and a wave painted on its door.",
	}
	return {"text": texts.get(thing, "You see nothing special.")}


func go(to):
	if to == "rowboat":
		return {"text": "The boat fills, and you swim back as the ferry passes.", "ending": "sunk"}
	if not to in things:
		return refusal("You cannot go there.")
	place = to
	return {"text": "You walk to the %s." % to}


func enter_code(code, thing):
	if thing != "locker" or code != str(tide):
		return refusal("Nothing opens.")
	things["hut"].erase("locker")
	inventory.append("matches")
	score += 1
	return {"text": "The locker opens, and you take the matches."}


func use(item, thing):
	if not item in inventory:
		return refusal("You hold no %s." % item)
	if thing != "lamp":
		return refusal("Nothing happens.")
	score += 1
	return {"text": "The lamp flares, and the ferry turns in.", "ending": "aboard", "won": true}


func refusal(text):
	return {"text": text, "ok": false}


func reply_to(verb, args):
	var reply
	if verb == "start_game" or args.back() in things[place]:
		reply = callv(verb, args)
	else:
		reply = refusal("There is no %s here." % args.back())
	reply["place"] = place
	reply["visible"] = things[place]
	reply["inventory"] = inventory
	reply["score"] = score
	return reply


# The connection. In a game with scenes, this part goes in an autoload's _ready and _process.

var server = StreamPeerTCP.new()
var line = PoolByteArray()


func _initialize():
	server.connect_to_host("127.0.0.1", int(OS.get_environment("PLAYTEST_PORT")))


func _idle(_delta):
	while server.get_status() == StreamPeerTCP.STATUS_CONNECTED and server.get_available_bytes() > 0:
		var byte = server.get_u8()
		if byte != ord("\n"):
			line.append(byte)
			continue
		var request = parse_json(line.get_string_from_utf8())
		line = PoolByteArray()
		server.put_data((to_json(reply_to(request["verb"], request["args"])) + "\n").to_utf8())
	return not server.is_connected_to_host()  # true quits
