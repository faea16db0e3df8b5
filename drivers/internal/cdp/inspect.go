package cdp

import "context"

// Listen implements drivers.DevToolsPage.
func (p *Page) Listen(domain string, inspect func(method string, params []byte)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.inspectors == nil {
		p.inspectors = map[string]func(string, []byte){}
	}
	p.inspectors[domain] = inspect
}

// Extend implements drivers.DevToolsFrame.
func (f *frame) Extend(ctx context.Context, source string) error {
	return f.withScript(ctx, func(script handle) error {
		_, err := f.page.evaluate(ctx, script.session, "Runtime.evaluate", Params{"expression": source + "\n;0", "contextId": script.world})
		return err
	})
}
