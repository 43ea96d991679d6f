"""Results as maps, charts, sentences and files. Nothing here knows of Streamlit or the store."""
