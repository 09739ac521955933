// Runs once, before the app's first page, and gives it the storage of a saved login.

const { origin, local, session } = SETTINGS.login;
if (location.origin === origin) {
  for (const [key, value] of local) localStorage.setItem(key, value);
  for (const [key, value] of session) sessionStorage.setItem(key, value);
}
