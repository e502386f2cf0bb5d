"""What is drawn, and what the log says. The keys in braces are those of `text.names`."""

from ot_envs.core.events import EventTable

DECKS = ("character", "team", "token", "point card", "hostage card")
CHARACTER_DECK, TEAM_DECK, BAG, POINT_DECK, HOSTAGE_DECK = range(len(DECKS))

EVENTS = EventTable()
JOINED = EVENTS.add("{who:character} joins {side:team}.")
BANNED_CHARACTER = EVENTS.add("Team {side:team} bans {who:character}.")
BANNED_ABILITY = EVENTS.add("Team {side:team} bans {ability:ability}.")
PROMOTED = EVENTS.add("{who:character} commands {side:team}.")
TRAINED = EVENTS.add("{who:character} takes {ability:ability}.")

COMBAT_BEGAN = EVENTS.add("Combat {number}.")
CARD_TURNED = EVENTS.add("The teams fight for card {card:point card}.")
BATTLE_BEGAN = EVENTS.add("{attacker:character} attacks {defender:character}.")
DREW = EVENTS.add("{who:character} draws {token:token}.")
PUT_BACK = EVENTS.add("{ability:ability}: {who:character} puts back {token:token}.")
USED = EVENTS.add("{who:character} uses {ability:ability}.")
USED_ON = EVENTS.add("{who:character} uses {ability:ability} on {token:token}.")
HIT = EVENTS.add("{who:character} takes {damage} damage: {life} life, {armor} armor.")
FELL = EVENTS.add("{who:character} is out.")
GAVE_ARMOR = EVENTS.add("{who:character} gives {to:character} 1 armor.")
GAVE_LIFE = EVENTS.add("{who:character} gives {to:character} 1 life.")
EVALUATED = EVENTS.add("{who:character} has {life} life, {armor} armor and {money} money.")
TRASHED = EVENTS.add("{who:character} trashes {token:token}.")
STOPPED = EVENTS.add("{who:character} stops the battle.")
BOUGHT = EVENTS.add("{who:character} buys {token:token} for {price}.")
DEVELOPED = EVENTS.add("{who:character} develops {ability:ability} for {price}.")

CAPPED = EVENTS.add("The combat is cut short after {battles} battles.")
COMBAT_WON = EVENTS.add("Team {side:team} wins the combat.")
RESCUED = EVENTS.add("Team {side:team} rescues {card:hostage card}.")
SWAPPED = EVENTS.add("{one:character} and {other:character} change places.")
GAME_WON = EVENTS.add("Team {side:team} wins the game.")
EVENTS.name_after(globals())
