package cdp

import (
	"strings"

	"github.com/agentbrowser/agent-browser/drivers"
)

// CookieList is the result of a call that returns cookies.
type CookieList struct {
	Cookies []struct {
		Name, Value, Domain, Path, SameSite string
		Expires                             float64
		HTTPOnly, Secure                    bool
		PartitionKeyOpaque                  bool
		PartitionKey                        *struct {
			TopLevelSite         string
			HasCrossSiteAncestor bool
		}
	}
}

// Convert returns the seam's cookies, less those of opaque partitions, which can never be sent again.
func (list CookieList) Convert() []drivers.Cookie {
	cookies := []drivers.Cookie{}
	for _, c := range list.Cookies {
		cookie := drivers.Cookie{Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Expires: c.Expires,
			HTTPOnly: c.HTTPOnly, Secure: c.Secure, SameSite: c.SameSite}
		if key := c.PartitionKey; key != nil {
			cookie.PartitionKey, cookie.CrossSiteAncestor = key.TopLevelSite, &key.HasCrossSiteAncestor
		}
		if !c.PartitionKeyOpaque {
			cookies = append(cookies, cookie)
		}
	}
	return cookies
}

// CookieParams spells cookies for a call that sets them.
func CookieParams(cookies []drivers.Cookie) []Params {
	list := make([]Params, len(cookies))
	for i, c := range cookies {
		list[i] = Params{"name": c.Name, "value": c.Value, "domain": c.Domain, "path": c.Path, "httpOnly": c.HTTPOnly, "secure": c.Secure}
		if strings.HasPrefix(c.Name, "__Host-") {
			delete(list[i], "domain")
			list[i]["url"] = "https://" + c.Domain + "/"
		}
		if c.Expires > 0 {
			list[i]["expires"] = c.Expires
		}
		if c.SameSite != "" {
			list[i]["sameSite"] = c.SameSite
		}
		if c.PartitionKey != "" {
			crossSite := c.CrossSiteAncestor == nil || *c.CrossSiteAncestor
			list[i]["partitionKey"] = Params{"topLevelSite": c.PartitionKey, "hasCrossSiteAncestor": crossSite}
		}
	}
	return list
}
