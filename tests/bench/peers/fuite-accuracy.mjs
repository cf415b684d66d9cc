// fuite's scenario for the accuracy benchmark's pages.

// A handle that is not disposed of would itself keep the element alive.
const waitFor = async (page, selector) => (await page.waitForSelector(selector)).dispose();

export async function iteration(page) {
  await page.click('#open');
  await waitFor(page, '#product');
  await page.goBack();
  await waitFor(page, '#home');
}

// fuite's own wait never ends in this Chromium, where its idle callback does not come.
export const waitForIdle = (page) => page.waitForNetworkIdle();
