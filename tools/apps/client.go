package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"time"
)

// object is a JSON object.
type object = map[string]any

// client makes a run of requests to a site. After one fails it keeps that error, and makes no more.
type client struct {
	ctx    context.Context
	site   string
	header http.Header
	http   http.Client
	err    error
}

func newClient(ctx context.Context, site string) *client {
	jar, _ := cookiejar.New(nil)
	return &client{ctx: ctx, site: site, header: http.Header{}, http: http.Client{Jar: jar, Timeout: time.Minute}}
}

func (c *client) get(path string) *client { return c.send(http.MethodGet, path, "", nil) }

func (c *client) postForm(path string, form url.Values) *client {
	return c.send(http.MethodPost, path, "application/x-www-form-urlencoded", strings.NewReader(form.Encode()))
}

func (c *client) post(path string, body object) *client {
	return c.sendJSON(http.MethodPost, path, body)
}

func (c *client) sendJSON(method, path string, body object) *client {
	encoded, _ := json.Marshal(body)
	return c.send(method, path, "application/json", bytes.NewReader(encoded))
}

func (c *client) send(method, path, contentType string, body io.Reader) *client {
	if c.err == nil {
		c.err = c.exchange(method, path, contentType, body)
	}
	return c
}

func (c *client) exchange(method, path, contentType string, body io.Reader) error {
	request, err := http.NewRequestWithContext(c.ctx, method, c.site+path, body)
	if err != nil {
		return err
	}
	request.Header = c.header.Clone()
	request.Header.Set("Content-Type", contentType)
	response, err := c.http.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusBadRequest {
		return fmt.Errorf("%s %s: %s: %.300s", method, request.URL, response.Status, answer)
	}
	return err
}

// cookie returns the value of a cookie that the site has set.
func (c *client) cookie(name string) string {
	site, _ := url.Parse(c.site)
	for _, cookie := range c.http.Jar.Cookies(site) {
		if cookie.Name == name {
			return cookie.Value
		}
	}
	return ""
}
