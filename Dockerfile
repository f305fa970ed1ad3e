FROM python:3.11-slim
RUN useradd --create-home turfbook && install -d -o turfbook /data
COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source
USER turfbook
WORKDIR /data
ENV TURFBOOK_DATA_DIR=/data PYTHONUNBUFFERED=1
EXPOSE 8000
CMD ["turfbook", "serve", "--host", "0.0.0.0"]
