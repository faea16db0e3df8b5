package main

import "math/rand/v2"

// step is a command and what it must print, or "✗" and its code if it must fail.
type step struct{ command, want string }

// episode returns a run of steps whose results depend on the session and the round.
func episode(random *rand.Rand, site, token string) []step {
	email := token + "@example.com"
	episodes := [][]step{
		{{"open " + site + "/login", "Sign in"}, {"snapshot -i", `"Email" [ref=e1]`}, {"fill @e1 " + email, "Done"}, {"get value @e1", email},
			{"click @e3", "Your account"}, {"click @e3", "[stale_ref]"}, {"get text #user", email}, {"cookies", email}, {"back", "Sign in"}},
		{{"open " + site + "/todo", "Todo"}, {"type form>>input " + token, "[usage]"},
			{"type 'form input' " + token, "Done"}, {"press Enter --diff", token},
			{"check 'li >> has=" + token + " >> role=checkbox'", "Done"}, {"get text p", "Done: " + token}, {"click 'li button'", "[ambiguous]"}},
		{{"tab new " + site + "/table?rows=200", "Orders"}, {"snapshot --grep 'Order 199'", "Order 199"},
			{"extract table --csv", "Order 42,"}, {"tab close", "now on"}},
		{{"open " + site + "/login", "Sign in"}, {"eval 'console.log(`" + token + "`)'", "undefined"},
			{"console", token}, {"select #size Large", "Done"},
			{"dblclick #count", "Done"}, {"get attr #count data-clicks", "2"}, {"eval 'confirm(`" + token + "`)'", token},
			{"dialog dismiss", "Done"}, {"screenshot shot.png", "Saved"}},
	}
	return episodes[random.IntN(len(episodes))]
}

// fillLogs overflows a session's bounded logs at the start, so that any later growth of the daemon is a leak.
func fillLogs(site string) []step {
	const script = "for (let n = 0; n < 1100; n++) { console.log(n); await fetch(`/status?code=204`) } `full`"
	return []step{{"open " + site + "/login", "Sign in"}, {"eval '" + script + "' --timeout 600000", "full"}}
}
