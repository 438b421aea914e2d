// Served as offline.js. The builder prepends `self.site`, with the version, pages and files.

const { scope } = self.registration;
const { version, pages, files } = self.site;
const CACHE_NAME = `${scope} ${version}`;
const TIMEOUT_MS = 3000; // for a whole page to arrive, before the cached copy is shown

// A page is requested by its directory, since some hosts redirect index.html to that.
self.addEventListener("install", (event) => {
  const pageRequests = pages.map((page) => new Request(scope + page, { cache: "reload" }));
  event.waitUntil(
    caches.open(CACHE_NAME).then((cache) => cache.addAll([...pageRequests, ...files])),
  );
  self.skipWaiting();
});

// The previous release's cache stays, for the tabs that still show it.
self.addEventListener("activate", (event) => {
  const pruneCaches = async () => {
    const olderNames = (await caches.keys()).filter(
      (name) => name.startsWith(`${scope} `) && name !== CACHE_NAME,
    );
    await Promise.all(olderNames.slice(0, -1).map((name) => caches.delete(name)));
    await self.clients.claim();
  };
  event.waitUntil(pruneCaches());
});

self.addEventListener("fetch", (event) => {
  const { url, mode } = event.request;
  if (!url.startsWith(scope)) return;
  const path = new URL(url).pathname.slice(new URL(scope).pathname.length);
  const page = path.replace(/\/?(index\.html)?$/, "/").replace(/^\//, "");
  if (mode === "navigate" && pages.includes(page)) event.respondWith(fetchPage(url, scope + page));
  else if (path.startsWith("files/"))
    event.respondWith(caches.match(url).then((cached) => cached ?? fetch(event.request)));
});

/** Network first: a page names the files of its release, so this picks up a new one. */
async function fetchPage(url, pageUrl) {
  if (!url.startsWith(pageUrl)) return Response.redirect(pageUrl + new URL(url).search);
  const cached = await caches.match(pageUrl, { cacheName: CACHE_NAME, ignoreVary: true });
  const signal = cached && AbortSignal.timeout(TIMEOUT_MS);
  return fetch(pageUrl, { cache: "no-cache", signal })
    .then(bufferResponse)
    .catch(() => bufferResponse(cached));
}

/** Read the whole body into a new response. A navigation also rejects one that was redirected. */
async function bufferResponse(response) {
  if (!response.ok) throw new Error(`${response.url}: status ${response.status}`);
  return new Response(await response.blob(), { headers: response.headers });
}
