// fuite's scenario for the accuracy benchmark's pages.
export async function iteration(page) {
  await page.click('#open');
  await page.waitForSelector('#product');
  await page.goBack();
  await page.waitForSelector('#home');
}

// fuite's own wait never ends in this Chromium, where its idle callback does not come.
export const waitForIdle = (page) => page.waitForNetworkIdle();
