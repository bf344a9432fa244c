import '@fontsource-variable/inter';
import './styles/base.css';
import './styles/frame.css';
import './styles/labelling.css';
import './styles/progress.css';
import { render } from 'preact';
import { App } from './app.js';

render(<App />, document.getElementById('app') as HTMLElement);
