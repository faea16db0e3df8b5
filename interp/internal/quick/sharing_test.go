package quick

import "testing"

func TestASiteCommandIsInstalledOnlyAsItWasApproved(t *testing.T) {
	const reads = "// flow: 2\n// description: Print the heading\n// sites: shop.localhost\n// access: read\n'hello'\n"
	const writes = "// flow: 2\n// sites: shop.localhost, other.localhost\n'more'\n"
	onShop(t, func(r *rig) {
		r.write("shelf/greet.js", reads)
		r.ok("flow index shelf", "")
		r.holds("shelf/index.json", "Print the heading")
		r.alone(1, "flow install greet --index shelf", "sites: shop.localhost; access: read")
		r.expect(2, "flow install greet --index shelf --yes", "[not_allowed_here]")
		r.fails("flow show greet", "[name_not_found]")
		r.alone(0, "flow install greet --index shelf --yes", "greet")
		r.ok("flow verify && flow show greet", "'hello'")

		// A file that differs from its index is refused, and a new version that asks for more needs approval again.
		r.write("shelf/greet.js", writes)
		r.alone(1, "flow update", "[guard_refused]")
		r.ok("flow index shelf", "")
		r.alone(1, "flow update greet", "[confirmation_required]")
		r.ok("flow show greet", "'hello'")
		r.alone(0, "flow update --yes", "greet")
		r.ok("flow show greet", "'more'")

		r.write("shelf/greet.js", reads)
		r.ok("flow index shelf", "")
		r.alone(0, "flow update", "greet")
		r.ok("flow show greet", "'hello'")
		r.write(".agent-browser/installed/greet.js", writes)
		r.fails("flow verify", "[guard_refused]")
		r.alone(0, "flow remove greet", "")
		r.fails("flow show greet", "[name_not_found]")
	})
}

func TestAnIndexMayNotOfferALaterVersionOrAFileOutsideIt(t *testing.T) {
	onShop(t, func(r *rig) {
		r.write("odd/index.json", `{"index": 1, "commands": [
			{"name": "new", "file": "new.js", "minVersion": "99.0.0"}, {"name": "outside", "file": "../outside.js"}]}`)
		r.alone(1, "flow install new --index odd --yes", "[version_mismatch]")
		r.alone(1, "flow install outside --index odd --yes", "[guard_refused]")
	})
}
