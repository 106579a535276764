import { connect } from './background-link.ts';
import { t } from './i18n.ts';
import { startDrawing } from './screen.ts';
import { app } from './views/app.ts';

document.documentElement.lang = t('language');
connect();
startDrawing(app);
