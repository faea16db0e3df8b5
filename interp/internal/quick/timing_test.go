package quick

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/interp/internal/browser/inpage"
	"github.com/agentbrowser/agent-browser/interp/internal/quick/fake"
)

func TestAnActionWaitsForItsElementAndThenGivesTheLastReason(t *testing.T) {
	onShop(t, func(r *rig) {
		ready, aimed := time.Now().Add(2*time.Second), r.Script["aim"]
		r.Script["aim"] = fake.Answer(func(context.Context, string) any {
			if time.Now().Before(ready) {
				return fake.Refusal("hidden")
			}
			return aimed
		})
		r.takes(2*time.Second, 2200*time.Millisecond, func() { r.ok("click #buy", "✓ Done") })
		r.sent("move 5,6; down left 5,6; up left 5,6")

		r.Script["aim"] = fake.Refusal("covered")
		r.takes(5*time.Second, 5200*time.Millisecond, func() { r.fails("click #buy", "[covered]") })
		r.Script["aim"] = fake.Refusal("ambiguous")
		r.takes(0, 0, func() { r.fails("click #buy", "[ambiguous]") })
		r.sent("")
	})
}

// saves makes a click begin a write, which is answered after a delay.
func saves(r *rig, delay time.Duration, status int) {
	r.OnInput = func(page *fake.Page) {
		page.Emit(drivers.Request{ID: "1", Method: "POST", URL: "http://shop.localhost/cart?token=x", ResourceType: "Fetch"})
		time.AfterFunc(delay, func() { page.Emit(drivers.Response{ID: "1", Status: status}, drivers.RequestDone{ID: "1"}) })
	}
}

func TestAnActionWaitsForItsWrites(t *testing.T) {
	onShop(t, func(r *rig) {
		saves(r, 3*time.Second, 200)
		r.takes(3*time.Second, 3500*time.Millisecond, func() { r.ok("click #buy", "✓ Done") })
		saves(r, time.Second, 500)
		r.fails("click #buy", "POST http://shop.localhost/cart: HTTP 500")
		saves(r, time.Minute, 200)
		r.takes(20*time.Second, 21*time.Second, func() { r.fails("click #buy", "is still open") })
	})
}

func TestAWriteThatBeginsJustAfterAnActionFailsTheNextStep(t *testing.T) {
	onShop(t, func(r *rig) {
		for pause, fails := range map[time.Duration]bool{50 * time.Millisecond: true, time.Second: false} {
			r.takes(0, 0, func() { r.ok("click #buy", "✓ Done") })
			time.Sleep(pause)
			r.Page().Emit(drivers.Request{ID: "1", Method: "POST", URL: "http://shop.localhost/cart", ResourceType: "Fetch"},
				drivers.Response{ID: "1", Status: 500}, drivers.RequestDone{ID: "1"})
			if status, printed := r.run("get text p"); !strings.Contains(printed, "HTTP 500") || status == 1 != fails {
				t.Errorf("after %v, exit %d:\n%s", pause, status, printed)
			}
		}
	})
}

func TestAPageThatNeverCalmsDownIsSaidToBeBusy(t *testing.T) {
	onShop(t, func(r *rig) {
		r.ok("click #buy --diff", "nothing on the page changed")
		r.Script["report"] = inpage.Activity{}
		r.takes(2*time.Second, 3*time.Second, func() { r.ok("click #buy --diff", "still busy") })
	})
}

func TestTimeouts(t *testing.T) {
	onShop(t, func(r *rig) {
		r.Script["text"] = fake.Answer(func(ctx context.Context, _ string) any {
			<-ctx.Done()
			return ctx.Err()
		})
		r.takes(25*time.Second, 25*time.Second, func() { r.fails("get text p", "did not answer in 25s") })
		r.takes(time.Minute, time.Minute, func() { r.fails("get text p ; get text p ; get text p ; get url", "[chain_timeout]") })
		r.takes(3*time.Minute, 3*time.Minute, func() { r.ok("wait 90000 && wait 90000 && get url", "shop.localhost") })
		r.takes(time.Second, time.Second, func() { r.fails("wait --url /never --timeout 1000", "the address is http://shop.localhost/") })
		r.Silent = "http://slow.localhost/"
		r.fails("open slow.localhost/", "the server did not answer in 25s, so it was stopped")
	})
}

func TestAnIdleSessionCloses(t *testing.T) {
	onShop(t, func(r *rig) {
		time.Sleep(59 * time.Minute)
		r.ok("session list", "default")
		time.Sleep(2 * time.Minute)
		r.ok("session list", "(no sessions)")
	})
}
