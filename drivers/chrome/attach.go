package chrome

import (
	"context"
	"errors"
	"net/url"

	"github.com/agentbrowser/agent-browser/drivers"
	"github.com/agentbrowser/agent-browser/drivers/internal/cdp"
	"github.com/agentbrowser/agent-browser/drivers/internal/wire"
	"github.com/agentbrowser/agent-browser/internal/codes"
)

// attached is a session in a browser that someone else started. It uses that browser's logins, and its own tabs.
type attached struct {
	*cdp.Context
	conn    *wire.Conn
	bridge  bridge
	notices []string
	release func(context.Context) error
}

func attach(ctx context.Context, options drivers.Options) (drivers.Context, error) {
	s := &attached{release: func(context.Context) error { return nil }}
	server := remoteOf(options)
	var address string
	var err error
	switch {
	case options.Grid != "":
		address, s.release, err = server.leaseFromGrid(ctx, options)
	case options.AutoConnect:
		address, err = server.discoverLocal(ctx, options)
	default:
		address, err = server.resolveAddress(ctx, options.CDP)
	}
	if err != nil {
		return nil, connectFailure(err, options)
	}
	if err := s.open(ctx, server, address, options); err != nil {
		if s.conn != nil {
			s.conn.Close()
		}
		_ = s.release(context.WithoutCancel(ctx))
		return nil, connectFailure(err, options)
	}
	return s, nil
}

func (s *attached) open(ctx context.Context, server remote, address string, options drivers.Options) (err error) {
	if s.conn, err = server.dial(ctx, address); err != nil {
		return err
	}
	browser, err := cdp.NewBrowser(ctx, s.conn, false)
	if err != nil {
		return err
	}
	s.notices = browser.CheckVersion(ctx)
	s.Context, err = browser.NewContext(ctx, options, cdp.ContextLayout{StaysBehind: options.Grid == ""})
	return err
}

// Notices implements drivers.Notifier.
func (s *attached) Notices() []string { return s.notices }

// CDPAddress is a bridge of ours, because the real address may hold credentials.
func (s *attached) CDPAddress(context.Context) (string, error) { return s.bridge.address(s.conn) }

func (s *attached) Close(ctx context.Context) (err error) {
	s.bridge.close()
	if s.conn.Err() == nil {
		err = s.Context.Close(ctx)
	}
	s.Leave()
	s.conn.Close()
	return errors.Join(err, s.release(ctx))
}

// connectFailure leaves out the address, whose user, path and query may each be a credential.
func connectFailure(err error, options drivers.Options) error {
	failure := drivers.Errorf(codes.ConnectFailed, "cannot reach the browser: %v", withoutAddress(err))
	if options.Grid != "" {
		return failure.Try("check the address and credentials, and that the grid has a free Chrome")
	}
	return failure.Try("check the address and credentials; in a person's own Chrome, switch on chrome://inspect/#remote-debugging and " +
		"allow the connection; --remote-debugging-port works only with a --user-data-dir of its own")
}

func withoutAddress(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}
