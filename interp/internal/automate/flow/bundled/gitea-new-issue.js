// flow: 2
// description: Open an issue in a Gitea repository, as the user who is signed in
// sites: {{site}}
// access: write
// param: site url = https://gitea.example.com
// param: repo = owner/name
// param: title = The build fails
// option: body

const repo = String(params.repo).split('/').map(encodeURIComponent).join('/');
await page.open(`${params.site}/${repo}/issues/new`);
if (!(await page.getCount('#new-issue')).count) throw new Error('sign in to Gitea first, and check the name of the repository');
await page.fill('#new-issue input[name=title]', params.title);
await page.fill('#new-issue textarea[name=content]', params.body ?? '');
await page.click('#new-issue button.primary');
await page.wait('.issue-title-header');
const { url } = await page.getUrl();
({ number: Number(url.split('/').pop()), url });
