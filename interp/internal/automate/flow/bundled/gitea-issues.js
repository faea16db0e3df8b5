// flow: 2
// description: List the issues of a Gitea repository, from all pages
// sites: {{site}}
// access: read
// param: site url = https://gitea.example.com
// param: repo = owner/name
// option: state = open
// option: query

const repo = String(params.repo).split('/').map(encodeURIComponent).join('/');
const filter = new URLSearchParams({ type: 'all', state: params.state, q: params.query ?? '', sort: 'oldest' });
const issues = [];
// The pages are read instead of the API, which does not accept a browser's login.
for (let number = 1, more = true; more; number++) {
  const { status } = await page.open(`${params.site}/${repo}/issues?${filter}&page=${number}`);
  if (status >= 400 || !(await page.getCount('#issue-list')).count) throw new Error('there is no such repository, or it needs a login');
  if (!(await page.getCount('#issue-list .issue-title')).count) break;
  const field = { title: '.issue-title', link: '.issue-title@href', labels: '.labels-list a' };
  const { rows } = await page.extract('#issue-list > .flex-item', { field, join: '\n' });
  for (const { title, link, labels } of rows) {
    issues.push({ number: Number(link.split('/').pop()), title, labels: labels ? labels.split('\n') : [] });
  }
  more = (await page.getCount(`.pagination a[href*="page=${number + 1}"]`)).count > 0;
}
issues;
