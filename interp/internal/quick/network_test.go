package quick

import (
	"strings"
	"testing"

	"github.com/agentbrowser/agent-browser/drivers"
)

// exchange has the page send a request, which is answered with a status.
func (r *rig) exchange(request drivers.Request, status int) {
	r.Page().Emit(request, drivers.Response{ID: request.ID, Status: status}, drivers.RequestDone{ID: request.ID})
}

func TestARequestIsPrintedAsAProgramWithVariablesForItsCredentials(t *testing.T) {
	onShop(t, func(r *rig) {
		r.exchange(drivers.Request{
			ID: "7", Method: "POST", URL: "http://shop.localhost/orders?api_key=walnut&page=2", Body: "it's $(tea)",
			Headers: map[string]string{"Authorization": "Bearer walnut"},
		}, 200)
		for language, wants := range map[string][]string{
			"curl":   {"$AUTHORIZATION", "API_KEY", "page=2", `'it'\''s $(tea)'`},
			"node":   {"process.env.AUTHORIZATION", "API_KEY", "page=2", `"it's $(tea)"`},
			"python": {`os.environ["AUTHORIZATION"]`, "API_KEY", "page=2", `"it's $(tea)"`},
		} {
			for _, want := range wants {
				if printed := r.ok("network replay 7 --as "+language, want); strings.Contains(printed, "walnut") {
					r.Errorf("the credential is in:\n%s", printed)
				}
			}
		}
	})
}

func TestRecordingsAreCheckedComparedAndServed(t *testing.T) {
	onShop(t, func(r *rig) {
		r.ok("network har start --content all", "✓ Done")
		r.exchange(drivers.Request{ID: "1", Method: "GET", URL: "http://shop.localhost/items"}, 200)
		r.ok("network har stop before.har && network har start --content all", "✓ Done")
		r.exchange(drivers.Request{ID: "2", Method: "GET", URL: "http://shop.localhost/items"}, 404)
		r.exchange(drivers.Request{ID: "3", Method: "GET", URL: "http://shop.localhost/tracker"}, 200)
		r.ok("network har stop after.har", "after.har")

		r.ok("network har assert before.har /items --status 2xx --contains 'body of 1'", "")
		r.ok("network har assert before.har /tracker --absent", "")
		r.fails("network har assert after.har /tracker --absent", "[expect_failed]")
		r.fails("network har assert after.har /items --status 2xx", "[expect_failed]")
		r.fails("network har assert before.har /items --contains 'body of 2'", "[expect_failed]")
		r.ok("network har diff before.har after.har", "+ GET /tracker")
		r.ok("network har diff after.har before.har", "- GET /tracker")
		r.write("other.json", `{"default": "allow"}`)
		r.fails("network har diff before.har other.json", "[file_error]")

		r.ok("network har serve before.har", "")
		routes := r.Setup().Routes
		if len(routes) != 1 {
			r.Fatalf("the driver has the routes %v", routes)
		}
		if answer := routes[0].Answer("GET", "http://shop.localhost/items", ""); answer == nil || answer.Body != "body of 1" {
			r.Errorf("the recorded request is answered with %v", answer)
		}
		if answer := routes[0].Answer("GET", "http://shop.localhost/tracker", ""); answer != nil {
			r.Errorf("another request is answered with %v", answer)
		}
	})
}
